package frontend_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

const inputs = `{"Actions": [{"Name": "Go", "Bindings": [{"Path": "<Keyboard>/v"}, {"Path": "<Mouse>/leftButton"}]}]}`

const listen = `local go = InputActions:FindAction("Go")
	go:OnPerformed(function() print("down", go:IsPressed()) end)
	go:OnCanceled(function() print("up") end) `

func picture(t *testing.T, width, height int) string {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func (r *rig) keys(down bool, paths ...string) {
	for _, path := range paths {
		if down {
			r.host.Press(path)
		} else {
			r.host.Release(path)
		}
	}
	r.frames(1)
}

func TestEveryGlobalOfTheTableIsBound(t *testing.T) {
	script := ""
	for _, class := range frontend.Classes() {
		if class.Global {
			script += fmt.Sprintf("assert(%s, %[1]q) ", class.Name)
		}
	}
	run(t, script+`print(Time.Seconds, Time.Delta, Players:GetLocal().Player.name, Players:GetLocal().Player.identity)`).prints("2\t0.02\tone\tnil")
}

func TestActionsHearTheirBindings(t *testing.T) {
	r := run(t, listen+`assert(InputActions:FindAction("Nope") == nil)
		go:OnPerformed(error):Cancel()
		Events:On("off", function() go:Disable() end) Events:On("on", function() go:Enable() end)`, "inputs.json", inputs)
	r.keys(true, "<Keyboard>/V", "<Keyboard>/v", "<Mouse>/leftButton", "<Keyboard>/x")
	r.keys(false, "<Keyboard>/v")
	r.prints("down\ttrue")
	r.keys(false, "<Mouse>/leftButton")
	r.host.Press("<Keyboard>/v")
	r.keys(false, "<Keyboard>/v")
	r.prints("up", "down", "up")
	if want := []frontend.Action{{Module: "M", Name: "Go", Path: "<Keyboard>/v"}}; !slices.Equal(r.host.Frame().Actions, want) {
		t.Errorf("shows %+v", r.host.Frame().Actions)
	}
	for _, event := range []string{"off", "on"} {
		r.Notify(event, ecs.None, nil)
		r.frames(1)
		r.keys(true, "<Keyboard>/v")
	}
	r.prints("down")
}

func TestABindingCanStandForSeveralKeys(t *testing.T) {
	for binding, other := range map[string]string{"shift": "<Keyboard>/leftCtrl", "anyKey": "<Mouse>/leftButton"} {
		r := run(t, listen, "inputs.json", `{"Actions": [{"Name": "Go", "Bindings": [{"Path": "<Keyboard>/`+binding+`"}]}]}`)
		r.keys(true, other)
		r.prints()
		r.keys(true, "<Keyboard>/leftShift", "<Keyboard>/rightShift")
		r.keys(false, "<Keyboard>/leftShift")
		r.prints("down")
		r.keys(false, "<Keyboard>/rightShift")
		r.prints("up")
	}
}

func TestUIIsLiveAndATextFieldQuietsActions(t *testing.T) {
	r := run(t, listen+`local root = UI:BuildFromUxmlInteractive("ui/p.uxml")
		UI:Q(root, "icon").texture = Textures:GetTexture("dot.png")
		UI:Q(root, "ok"):OnClick(function() print("clicked", UI:GetMousePosition().x) end)`,
		"inputs.json", inputs, "images/dot.png", picture(t, 1, 1),
		"ui/p.uxml", `<UXML><TextField name="field"/><Button name="ok"/><Image name="icon"/></UXML>`)
	r.keys(true, "<Keyboard>/v")
	r.prints("down")
	tree := r.host.UI("M")
	tree.Focus(ui.Find(tree.Windows(), "field").ID)
	r.keys(false, "<Keyboard>/v")
	r.keys(true, "<Keyboard>/v")
	r.prints("up")
	r.host.MoveMouse(7, 8)
	tree.Click(ui.Find(tree.Windows(), "ok").ID)
	r.keys(true, "<Mouse>/leftButton")
	r.prints("clicked\t7", "down")
	if name := r.host.MediaName(r.host.Frame().Panels[0].Media(ui.Find(tree.Windows(), "icon").Texture)); name != "images/dot.png" {
		t.Errorf("the icon is %q", name)
	}
}

func TestImGuiDrawsForOneFrame(t *testing.T) {
	r := run(t, `local red, box, dot = Color.new(2, 0, 0, 1), Rect.new(1, 2, 3, 4), Textures:GetTexture("dot.png")
		local window = ImGui:AddImGuiWindow("w", "Title", Rect.new(100, 100, 200, 124))
		assert(window == ImGui:AddImGuiWindow("w", "Title", Rect.new(100, 100, 200, 124)))
		assert(window:GetContentRenderSize() == Vector2.new(200, 100) and Screen.Width == 800 and Screen.Height == 400)
		window:DrawTextUV("inside", Vector2.new(0.5, 0.25))
		ImGui:DrawText("a", box, 20, red, TextAnchor.MiddleCenter)
		ImGui:DrawTextPos(12, Vector2.new(5, 0/0))
		ImGui:DrawTextUV("c", Vector2.new(0.25, 0.25), 9, red, TextAnchor.LowerRight)
		ImGui:DrawDebugText("d") ImGui:DrawDebugText("e")
		ImGui:DrawRect(box, red)
		ImGui:DrawCircle(Vector2.new(10, 10), 4, red, 1)
		ImGui:DrawTexture(dot, box) ImGui:DrawTextureColor(dot, red, box)`, "images/dot.png", picture(t, 1, 1))
	r.prints()
	var got []string
	for _, d := range r.host.Frame().Draws {
		got = append(got, fmt.Sprintf("%d %q %v %v %v %d %s %v", d.Kind, d.Text, d.Rect, d.Size, d.Color.R+d.Color.G, d.Anchor, r.host.MediaName(d.Texture), d.Clip.Width))
	}
	want := []string{
		`0 "a" {1 2 3 4} 20 1 4  800`, `0 "12" {5 0 0 0} 16 2 0  800`, `0 "c" {200 300 0 0} 9 1 8  800`,
		`0 "d" {8 8 0 0} 16 2 0  800`, `0 "e" {8 28 0 0} 16 2 0  800`, `1 "" {1 2 3 4} 0 1 0  800`, `2 "" {6 6 8 8} 1 1 0  800`,
		`3 "" {1 2 3 4} 0 2 0 images/dot.png 800`, `3 "" {1 2 3 4} 0 1 0 images/dot.png 800`,
		`4 "Title" {100 100 200 124} 24 0.2 0  800`, `0 "inside" {200 199 0 0} 16 2 0  200`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("drew %q", got)
	}
	if r.frames(1); len(r.host.Frame().Draws) > 0 {
		t.Errorf("still shows %+v", r.host.Frame().Draws)
	}
}

func TestCamerasLookDownOnThePlane(t *testing.T) {
	for plane, up := range map[string]string{"xy": "Vector3.up", "xz": "Vector3.forward"} {
		r := newRig(t, frontend.HeadlessConfig{Width: 800, Height: 400})
		r.tell(modmsg.Offer{Game: "G", Plane: plane, Uploads: "off"})
		testkit.NoError(t, r.Add(build(t, "M", `local main, up = Cameras.Main, `+up+`
			main.Position, main.OrthographicSize = up * 2, 5
			local place = Vector3.right * 5 + up * 7
			assert(main:WorldToViewportPoint(place) == Vector3.new(0.75, 1, 1) and main:ViewportToWorldPoint(Vector2.new(0.75, 1)) == place)
			assert(main.Position == up * 2 and main.OrthographicSize == 5 and main.Follow == nil)
			main.Follow = Players:GetLocal()
			assert(main.Follow == Players:GetLocal())
			Cameras:RemoveCamera(Cameras:CreateCamera())
			Cameras:CreateCamera():SetActive(false)
			local map = Cameras:CreateCamera()
			map:SetRenderSize(64, 1e9)
			assert(map.OutputTexture.width == 64 and map.OutputTexture.height == 2048)
			ImGui:DrawTexture(map.OutputTexture, Rect.new(0, 0, 1, 1))`), nil))
		r.frames(1)
		r.prints()
		if f := r.host.Frame(); f.Plane != plane || len(f.Cameras) != 2 || f.Cameras[1].Output != f.Draws[0].Texture {
			t.Errorf("shows %+v", f)
		}
		testkit.NoError(t, r.game.world.Add(r.game.player, components.Position{X: 7, Y: 8, Z: 9}))
		r.frames(1)
		want := map[string][3]float64{"xy": {7, 8, 0}, "xz": {7, 0, 9}}[plane]
		if c := r.host.Frame().Cameras[0]; [3]float64{c.X, c.Y, c.Z} != want {
			t.Errorf("on %s it follows to %+v", plane, c)
		}
		testkit.NoError(t, r.Remove("M"))
		if r.frames(1); r.host.Frame().Cameras[0].X != 0 || r.host.Frame().Cameras[0].Size != 10 {
			t.Errorf("the module left %+v behind", r.host.Frame().Cameras)
		}
	}
}

func TestTexturesAndSoundsComeFromTheModule(t *testing.T) {
	r := run(t, `local dot, beep = Textures:GetTexture("images/Dot.png"), Sounds:GetSound("beep.wav")
		assert(dot.width == 3 and dot.height == 2 and dot == Textures:GetTexture("dot"))
		assert(not Textures:GetTexture("nope.png") and not Textures:GetTexture("../module.json") and not Sounds:GetSound("nope.wav"))
		Sounds:PlaySound(beep, Vector3.new(1, 2, 3), 0.5)
		for i = 1, 1000 do Sounds:PlaySound2D(beep, 9, 2) end`, "images/dot.png", picture(t, 3, 2), "sounds/beep.wav", "RIFF")
	r.prints()
	played := r.host.Sounds()
	beep := played[0].Media
	want := []frontend.PlayedSound{
		{Name: "sounds/beep.wav", Sound: frontend.Sound{Media: beep, Volume: 0.5, Pitch: 1, Placed: true, X: 1, Y: 2, Z: 3}},
		{Name: "sounds/beep.wav", Sound: frontend.Sound{Media: beep, Volume: 1, Pitch: 2}},
	}
	if len(played) != 32 || !slices.Equal(played[:2], want) {
		t.Errorf("played %d, first %+v", len(played), played[:2])
	}
	if r.Close(); r.host.MediaName(beep) != "" {
		t.Error("the host still has the sound")
	}
}

func TestTranslationsFallBackToEnglishAndTheKey(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{Language: "Russian"})
	testkit.NoError(t, r.Add(build(t, "M", `for _, key in ipairs({ "on", "off", "other" }) do print(Localization:GetTranslation(key)) end`,
		"localization.csv", "Keys;English (United States);Russian\non;On;Вкл\noff;Off;\n"), nil))
	r.frames(1)
	r.prints("Вкл", "Off", "other")
}

func TestACommandMayBeAsLargeAsTheGameAllows(t *testing.T) {
	run(t, `Commands:Send("large", { text = ("x"):rep(20000) })
		Commands:Send("larger", { text = ("x"):rep(40000) })`).prints("no large", "larger than 32 KiB")
}

func TestRequireLoadsAScriptOnce(t *testing.T) {
	run(t, `assert(require("hud.bars") == require("hud/bars")) require("hud.bar")`,
		"scripts/hud/bars.lua", `print("bars") return {}`).prints("[scripts/hud/bars.lua:1]: bars", "hud.bars")
}

func TestRequireFindsAFoldersInitScriptAndTheLibraries(t *testing.T) {
	run(t, `print(require("kit").name, require("utf8").len("é"), package.loaded.kit == require("kit.init"))`,
		"scripts/kit/init.lua", `return require(... .. ".part")`, "scripts/kit/part.lua", `return { name = ... }`).prints("kit.part\t1\ttrue")
}

func TestMistakesAndLimitsNameTheirCause(t *testing.T) {
	for script, cause := range map[string]string{
		`while true do ImGui:DrawRect(Rect.new(0, 0, 1, 1)) end`:                 "4096 things",
		`while true do ImGui:DrawDebugText(("x"):rep(9000)) end`:                 "bytes of text",
		`for i = 1, 99 do ImGui:AddImGuiWindow(i, "", Rect.new(0, 0, 1, 1)) end`: "64 ImGui windows",
		`while true do Cameras:CreateCamera() end`:                               "8 cameras",
		`Cameras:RemoveCamera(Cameras.Main)`:                                     "cannot be removed",
		`ImGui:DrawText("", Rect.new(0, 0, 1, 1), 1, nil, 9)`:                    "TextAnchor",
		`ImGui:DrawTexture({}, Rect.new(0, 0, 1, 1))`:                            "must be a Texture",
		`Sounds:PlaySound2D(nil)`:                                                "(sound) must be a Sound, got nil",
		`Cameras.Main.Position = 3`:                                              "must be a Vector3, got number",
		`Commands:Send("x", {}, 3)`:                                              "(options) must be a table, got number",
		`AgentInput:SetMoveDirection(Players:GetLocal().Position)`:               "two numbers, got component",
		`Textures:GetTexture("wide.png")`:                                        "8192 a side",
		`Textures:GetTexture("bad.png")`:                                         "images/bad.png is not a png",
		`Scheduler:OnTick(print)`:                                                "server.lua",
		`Network:SendTable({})`:                                                  "no server.lua",
	} {
		run(t, script, "images/wide.png", picture(t, 9000, 1), "images/bad.png", "text").is("M", frontend.Refused, cause)
	}
}
