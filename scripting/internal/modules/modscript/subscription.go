package modscript

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// scannedPerInstruction is how many subscriptions can be searched for each instruction that a script is charged.
const scannedPerInstruction = 8

// Subscription is a callback that a script can cancel.
type Subscription struct {
	userdata  lua.LUserData
	callbacks *Callbacks
	fn        *lua.LFunction // nil once canceled
	once      bool

	due, interval float64 // in seconds, if the subscription is a timer
	event         string  // the event's name, if the subscription comes from Events:On
}

// Value returns the subscription's Lua object.
func (s *Subscription) Value() lua.LValue { return &s.userdata }

// Active reports whether the subscription has not been canceled.
func (s *Subscription) Active() bool { return s.fn != nil }

// Cancel ends the subscription. Calls that are already queued are dropped.
func (s *Subscription) Cancel() {
	s.fn, s.event = nil, ""
	delete(s.callbacks.active, s)
}

// Post queues a call of the callback, as [Callbacks.Post] does for a function.
func (s *Subscription) Post(args ...lua.LValue) {
	if s.Active() {
		s.callbacks.post(s.call(slices.Clone(args)))
	}
}

func (s *Subscription) call(args []lua.LValue) queuedJob {
	return queuedJob{held: args, run: func(*lua.LState) {
		s.callbacks.round.callEach(subscribers{s}, func(L *lua.LState) int { return pushAll(L, args) })
	}}
}

func subscriptionClass() api.Class {
	return api.Class{Name: "Subscription", Doc: "A callback that can be canceled.", Members: []api.Member{
		{Name: "Cancel", Signature: "()", Doc: "Stops further calls. It also works inside the callback.", Run: func(L *lua.LState) int {
			api.Self[Subscription](L).Cancel()
			return 0
		}},
	}}
}

// subscribers is a list of subscriptions, oldest first. Items never move within their array, so a round can
// iterate over the list while callbacks subscribe and cancel.
type subscribers []*Subscription

// add appends a subscription, and pushes it as the result of the running binding.
func (list *subscribers) add(L *lua.LState, s *Subscription) int {
	if len(*list) == cap(*list) {
		active := list.prune()
		*list = slices.Grow(active, len(active))
	}
	*list = append(*list, s)
	return api.Result(L, s.Value())
}

// prune drops the canceled subscriptions, and returns the rest.
func (list *subscribers) prune() subscribers {
	canceled := func(s *Subscription) bool { return !s.Active() }
	if slices.ContainsFunc(*list, canceled) {
		*list = slices.DeleteFunc(slices.Clone(*list), canceled)
	}
	return *list
}

// filter returns the active subscriptions that are wanted, and charges for the search.
func (list *subscribers) filter(L *lua.LState, wanted func(*Subscription) bool) (found subscribers) {
	vm.Charge(L, len(list.prune())/scannedPerInstruction)
	for _, s := range *list {
		if wanted(s) {
			found = append(found, s)
		}
	}
	return found
}
