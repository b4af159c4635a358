package frontend

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
	"github.com/tickwire/tickwire/scripting/module"
)

// An action is the state of one entry of inputs.json. Its paths are in lower case.
type action struct {
	name      string
	bindings  []string
	shownPath string // the path for Frame.Actions, as inputs.json spells it, or empty
	controls  *controls
	object    lua.LValue

	disabled            bool     // by the script
	quiet               bool     // a text field or another module's window has the input
	down                []string // the paths of its keys that are down
	performed, canceled []*modscript.Subscription
}

// newAction returns an action that is down if the player holds one of its keys. Its script then hears that key come
// up, although an earlier version of the script heard it go down.
func newAction(declared module.Action, c *controls) *action {
	a := &action{name: declared.Name, controls: c}
	for _, binding := range declared.Bindings {
		if a.shownPath == "" && !strings.HasPrefix(binding, "<Gamepad>/") {
			a.shownPath = binding
		}
		a.bindings = append(a.bindings, strings.ToLower(binding))
	}
	a.down = slices.DeleteFunc(slices.Clone(c.held), func(path string) bool { return !a.isBound(path) })
	return a
}

func (a *action) isBound(path string) bool {
	return slices.ContainsFunc(a.bindings, func(binding string) bool { return covers(binding, path) })
}

// covers reports whether a binding matches a key.
func covers(binding, key string) bool {
	const keyboard = "<keyboard>/"
	switch name := strings.TrimPrefix(binding, keyboard); name {
	case "anykey":
		return strings.HasPrefix(key, keyboard)
	case "shift", "ctrl", "alt":
		return key == binding || key == keyboard+"left"+name || key == keyboard+"right"+name
	}
	if stick, axis, isStick := cutStick(binding); isStick {
		return axis != "/y" && (key == stick+"/left" || key == stick+"/right") || axis != "/x" && (key == stick+"/up" || key == stick+"/down")
	}
	return key == binding
}

// cutStick splits a binding of a stick or the d-pad as a whole, or of one of its axes. The axis is "/x", "/y" or empty.
func cutStick(binding string) (stick, axis string, isStick bool) {
	for _, stick := range [...]string{"<gamepad>/leftstick", "<gamepad>/rightstick", "<gamepad>/dpad"} {
		if axis, found := strings.CutPrefix(binding, stick); found && (axis == "" || axis == "/x" || axis == "/y") {
			return stick, axis, true
		}
	}
	return "", "", false
}

func (a *action) handle(key Key) {
	switch {
	case key.Down == slices.Contains(a.down, key.Path) || !a.isBound(key.Path):
	case key.Down:
		if a.down = append(a.down, key.Path); len(a.down) == 1 {
			a.post(a.performed)
		}
	case len(a.down) == 1:
		a.release()
	default:
		a.down = slices.DeleteFunc(a.down, func(other string) bool { return other == key.Path })
	}
}

// catchUp tells the action of the keys that have gone down or up since it was made.
func (a *action) catchUp() {
	for _, path := range slices.Concat(a.controls.held, a.down) {
		a.handle(Key{path, slices.Contains(a.controls.held, path)})
	}
}

func (a *action) release() {
	if len(a.down) > 0 {
		a.down = nil
		a.post(a.canceled)
	}
}

func (a *action) post(subscriptions []*modscript.Subscription) {
	for _, s := range subscriptions {
		s.Post()
	}
}

// value returns the value of the binding that is pushed furthest.
func (a *action) value() (furthest float64) {
	for _, binding := range a.bindings {
		value := 0.0
		switch stick, axis, isStick := cutStick(binding); {
		case !isStick:
			value = a.amount(binding)
		case axis == "/x":
			value, _ = a.position(stick)
		case axis == "/y":
			_, value = a.position(stick)
		default:
			value = min(math.Hypot(a.position(stick)), 1)
		}
		if math.Abs(value) > math.Abs(furthest) {
			furthest = value
		}
	}
	return furthest
}

// vector returns the position of the bound stick or d-pad that is pushed furthest.
func (a *action) vector() (x, y float64) {
	for _, binding := range a.bindings {
		if stick, axis, isStick := cutStick(binding); isStick && axis == "" {
			if stickX, stickY := a.position(stick); math.Hypot(stickX, stickY) > math.Hypot(x, y) {
				x, y = stickX, stickY
			}
		}
	}
	return x, y
}

func (a *action) position(stick string) (x, y float64) {
	x, y = a.amount(stick+"/right")-a.amount(stick+"/left"), a.amount(stick+"/up")-a.amount(stick+"/down")
	length := max(math.Hypot(x, y), 1) // A d-pad's diagonal is longer than 1.
	return x / length, y / length
}

// amount returns how far one control is down, from 0 to 1.
func (a *action) amount(path string) float64 {
	if a.disabled || a.quiet {
		return 0
	}
	amount := a.controls.amount(path)
	if amount == 0 && slices.ContainsFunc(a.down, func(key string) bool { return covers(path, key) }) {
		return 1
	}
	return amount
}
