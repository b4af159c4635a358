package frontend_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestACameraTakesTheSettingsOfThreeDimensions(t *testing.T) {
	run(t, `local main, own = Cameras.Main, Cameras:CreateCamera()
		own:SetRenderSize(100, 90)
		main.Aspect, own.Aspect, own.Fov, own.Rotation = 9, 16 / 9, 75, Quaternion.euler(0, 90, 0)
		assert(own.Rotation == Quaternion.euler(0, 90, 0) and main.Rotation == Quaternion.identity)
		print(main.Aspect, own.OutputTexture.width, own.Fov, main.Fov, main.IsMainCamera, own.IsMainCamera)`).prints("2\t160\t75\t60\ttrue\tfalse")
}

func TestAWindowCanLockTheInputOfOtherModules(t *testing.T) {
	r := run(t, listen, "inputs.json", inputs)
	testkit.NoError(t, r.Add(build(t, "Menu", `local menu = UI:BuildFromUxmlInteractive("menu.uxml")
		UI:OpenWindow(menu, true, true)
		InputActions:FindAction("Go"):OnPerformed(function() print("closed", UI:CloseWindow(menu)) end)`,
		"inputs.json", inputs, "ui/menu.uxml", "<UXML/>"), nil))
	r.frames(1)
	r.keys(true, "<Keyboard>/v")
	r.keys(false, "<Keyboard>/v")
	r.prints("closed\ttrue")
	r.keys(true, "<Keyboard>/v")
	r.prints("down", "closed\tfalse")
}

func TestAnAnimationFollowsTheFrames(t *testing.T) {
	r := run(t, `UI:CreateLabel():ScheduleAnimation({ duration = 0.05, onUpdate = function(t) print(("%.1f"):format(t)) end })`)
	r.frames(9)
	r.prints("0.0", "0.4", "0.8", "1.0")
}

func TestAnImGuiWindowThatIsNotForAMatchIsHidden(t *testing.T) {
	r := run(t, `local window = ImGui:AddImGuiWindow("w", "", Rect.new(0, 0, 9, 9))
		window:SetVisibilityTypes({ WindowVisibilityType.Killcam })
		window:DrawDebugText("replay")
		ImGui:DrawTexture(Cameras.Main.OutputTexture)`)
	if draws := r.host.Frame().Draws; len(draws) != 1 || draws[0].Rect.Width != 800 {
		t.Errorf("drew %+v", draws)
	}
}
