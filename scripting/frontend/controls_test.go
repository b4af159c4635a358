package frontend_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func boundTo(paths string) string {
	return `{"Actions": [{"Name": "Go", "Bindings": [` + paths + `]}]}`
}

const readOnPing = `local go = InputActions:FindAction("Go")
	Events:On("ping", function()
		local way = go:ReadVector2()
		print(("%.2f (%.2f %.2f) %s"):format(go:ReadValue(), way.x, way.y, tostring(go:IsPressed())))
	end)
	Events:On("off", function() go:Disable() end)`

func TestActionsReadSticksTriggersAndButtons(t *testing.T) {
	const half, quarter = 0.58, 0.3625 // these are what is left past the dead zone
	for _, c := range []struct {
		bindings string
		pad      frontend.Gamepad
		keys     []string
		want     string
	}{
		{`"<Gamepad>/leftStick"`, frontend.Gamepad{LeftX: 0.1, LeftY: 0.1, RightX: 1}, nil, "0.00 (0.00 0.00) false"},
		{`"<Gamepad>/leftStick"`, frontend.Gamepad{LeftX: -1, LeftY: 1}, nil, "1.00 (-0.71 0.71) true"},
		{`"<Gamepad>/leftStick"`, frontend.Gamepad{LeftX: math.NaN(), RightX: math.Inf(1)}, nil, "0.00 (0.00 0.00) false"},
		{`"<Gamepad>/leftStick", "<gamepad>/RIGHTSTICK"`, frontend.Gamepad{LeftX: quarter, RightY: -half}, nil, "0.51 (0.00 -0.51) true"},
		{`"<Gamepad>/rightStick/x"`, frontend.Gamepad{RightX: -quarter}, nil, "-0.25 (0.00 0.00) false"},
		{`"<Gamepad>/rightStick/x"`, frontend.Gamepad{RightY: 1}, nil, "0.00 (0.00 0.00) false"},
		{`"<Gamepad>/rightStick/y"`, frontend.Gamepad{RightY: -9}, nil, "-1.00 (0.00 0.00) true"},
		{`"<Gamepad>/leftStick/up"`, frontend.Gamepad{LeftY: -1}, nil, "0.00 (0.00 0.00) false"},
		{`"<Gamepad>/leftStick/up"`, frontend.Gamepad{LeftY: half}, nil, "0.51 (0.00 0.00) true"},
		{`"<Gamepad>/leftTrigger"`, frontend.Gamepad{LeftTrigger: quarter, RightTrigger: 1}, nil, "0.25 (0.00 0.00) false"},
		{`"<Gamepad>/leftTrigger", "<Keyboard>/shift"`, frontend.Gamepad{LeftTrigger: quarter}, []string{"<Keyboard>/leftShift"}, "1.00 (0.00 0.00) true"},
		{`"<Gamepad>/dpad"`, frontend.Gamepad{}, []string{"<Gamepad>/dpad/down", "<Gamepad>/dpad/right"}, "1.00 (0.71 -0.71) true"},
		{`"<Gamepad>/leftStickPress"`, frontend.Gamepad{LeftX: 1}, nil, "0.00 (0.00 0.00) false"},
	} {
		r := run(t, readOnPing, "inputs.json", boundTo(c.bindings))
		r.host.MoveGamepad(c.pad)
		r.keys(true, c.keys...)
		r.ping(": " + c.want)
		r.Notify("off", 0, nil)
		r.ping(": 0.00 (0.00 0.00) false")
	}
}

func TestATremblingTriggerGoesDownOnce(t *testing.T) {
	r := run(t, listen, "inputs.json", boundTo(`"<Gamepad>/rightTrigger"`))
	for _, amount := range []float64{0.55, 0.6, 0.55, 0.6, 0.55, 0.4, 0.55} {
		r.host.MoveGamepad(frontend.Gamepad{RightTrigger: amount})
		r.frames(1)
	}
	r.prints("down", "up")
}

func TestATouchScreenIsNotOfferedAGamepadsControls(t *testing.T) {
	r := run(t, "", "inputs.json", `{"Actions": [{"Name": "Look", "Binding": "<Gamepad>/rightStick"},
		{"Name": "Go", "Bindings": ["<Gamepad>/start", "<Keyboard>/v"]}]}`)
	if want := []frontend.Action{{Module: "M", Name: "Go", Path: "<Keyboard>/v"}}; !slices.Equal(r.host.Frame().Actions, want) {
		t.Errorf("shows %+v", r.host.Frame().Actions)
	}
}

func TestAKeyThatIsHeldOverAReloadIsHeardComingUp(t *testing.T) {
	for framesHeld := range 3 {
		r := run(t, listen, "inputs.json", inputs)
		r.keys(true, "<Keyboard>/v")
		testkit.NoError(t, r.Reload("M", build(t, "M", listen+`print("held", go:IsPressed())`, "inputs.json", inputs)))
		r.frames(framesHeld)
		r.keys(false, "<Keyboard>/v")
		r.frames(2)
		r.prints("down", "held\ttrue", "up")
	}
}

func TestAKeyThatComesUpAsAReflexModuleRestartsIsHeard(t *testing.T) {
	r := run(t, listen, "inputs.json", inputs, module.ServerFile, "")
	r.accept()
	r.keys(true, "<Keyboard>/v")
	testkit.NoError(t, r.SetConfig("M", nil))
	r.tell(modmsg.Started{Instance: r.uploaded().Instance})
	r.keys(false, "<Keyboard>/v")
	r.frames(2)
	r.prints("down", "up")
}
