package uibind

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	maxAnimations  = 128
	animationBytes = 256
	callWork       = 10 // the charge, in instructions, for calling one of an animation's functions
)

// curves turn the fraction of an animation's time into its progress. A script's number for a curve is one more
// than its index.
var curves = []func(t float64) float64{
	func(t float64) float64 { return t },
	func(t float64) float64 { return t * t },
	func(t float64) float64 { return t * (2 - t) },
	func(t float64) float64 { return t * t * (3 - float64(2*t)) },
}

var animationOptions = api.Class{Name: "AnimationOptions", Doc: "What ScheduleAnimation does.", Side: api.Client, Members: []api.Member{
	{Name: "duration", Signature: "number", Doc: "In seconds. Default 0."},
	{Name: "curve", Signature: "integer", Doc: "2 starts slowly, 3 ends slowly, and 4 does both. Any other is linear."},
	{Name: "replaceExisting", Signature: "boolean", Doc: "Stops the element's earlier animation that has this option too."},
	{Name: "onUpdate", Signature: "fun(progress: number)", Doc: "Is called in each frame, with a number from 0 to 1."},
	{Name: "onComplete", Signature: "fun()", Doc: "Is called after the update with 1."},
}}

// An animation calls a script in each frame for some time. Scripts know it as a Tweener.
type animation struct {
	element                               *handle // nil once the animation has ended
	onUpdate, onComplete                  lua.LValue
	start, duration                       float64
	curve                                 func(float64) float64
	isReplaceable, isUpdating, isComplete bool
}

func (b *binding) tweenerClass() api.Class {
	return api.Class{Name: "Tweener", Doc: "A running animation. It stops when its element is deleted.", Side: api.Client, Members: []api.Member{
		{Name: "IsComplete", Signature: "(): boolean", Doc: "Whether it has reached its end.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(api.Self[animation](L).isComplete)) }},
		{Name: "Stop", Signature: "(complete?: boolean)", Doc: "Ends it where it is, or with complete at its end.",
			Run: func(L *lua.LState) int { b.end(L, api.Self[animation](L), L.ToBool(2)); return 0 }},
		{Name: "Complete", Signature: "()", Doc: "The same as Stop(true).",
			Run: func(L *lua.LState) int { b.end(L, api.Self[animation](L), true); return 0 }},
	}}
}

// animate implements ScheduleAnimation.
func (b *binding) animate(L *lua.LState, h *handle, options lua.LValue) int {
	o := animationOptions.Options(L, "ScheduleAnimation", options)
	a := &animation{element: h, onUpdate: o.Get("onUpdate"), onComplete: o.Get("onComplete"),
		start: b.Seconds(), duration: o.Number("duration"), curve: curves[0], isReplaceable: o.Bool("replaceExisting")}
	if !(a.duration >= 0) || math.IsInf(a.duration, 0) {
		o.Failf("duration must be a finite number from 0 up, not %s", vm.FormatNumber(a.duration))
	}
	if n := o.Number("curve"); n >= 1 && n <= float64(len(curves)) {
		a.curve = curves[int(n)-1]
	}
	vm.Allocate(L, animationBytes)
	vm.Charge(L, len(b.animations)/4)
	for _, other := range slices.Clone(b.animations) {
		if other.element.Deleted() || a.isReplaceable && other.isReplaceable && other.element == h {
			b.end(L, other, false)
		}
	}
	if len(b.animations) == maxAnimations {
		return api.Result(L, lua.LNil)
	}
	b.animations = append(b.animations, a)
	b.postFrame(L)
	return api.Result(L, api.NewObject(b.tweenerMeta, a))
}

// postFrame queues one call that moves all the animations on, in the next frame. It replaces a call that an
// earlier frame has queued, since a full queue may have dropped that one.
func (b *binding) postFrame(L *lua.LState) {
	if len(b.animations) == 0 || b.nextFrame != nil && b.postedAt == b.Seconds() {
		return
	}
	var frame *lua.LFunction
	frame = L.NewFunction(func(L *lua.LState) int {
		if b.nextFrame == frame {
			b.nextFrame = nil
			b.postFrame(L) // This comes first, as a script's function may raise an error.
			for _, a := range slices.Clone(b.animations) {
				b.advance(L, a)
			}
		}
		return 0
	})
	b.nextFrame, b.postedAt = frame, b.Seconds()
	b.Post(frame)
}

func (b *binding) advance(L *lua.LState, a *animation) {
	switch elapsed := b.Seconds() - a.start; {
	case a.element == nil:
	case a.element.Deleted() || a.isUpdating: // An update that never returned has raised an error.
		b.end(L, a, false)
	case elapsed >= a.duration:
		b.end(L, a, true)
	default:
		a.isUpdating = true
		callIfGiven(L, a.onUpdate, lua.LNumber(a.curve(elapsed/a.duration)))
		a.isUpdating = false
	}
}

// end stops an animation, unless it has ended. If complete is set, the script hears of the animation's end.
func (b *binding) end(L *lua.LState, a *animation, complete bool) {
	if a.element == nil {
		return
	}
	onUpdate, onComplete := a.onUpdate, a.onComplete
	*a = animation{isComplete: complete && !a.element.Deleted()}
	b.animations = slices.DeleteFunc(b.animations, func(other *animation) bool { return other == a })
	if a.isComplete {
		callIfGiven(L, onUpdate, lua.LNumber(1))
		callIfGiven(L, onComplete)
	}
}

func callIfGiven(L *lua.LState, fn lua.LValue, args ...lua.LValue) {
	if fn == lua.LNil {
		return
	}
	L.Push(fn)
	for _, arg := range args {
		L.Push(arg)
	}
	vm.Charge(L, callWork)
	L.Call(len(args), 0)
}
