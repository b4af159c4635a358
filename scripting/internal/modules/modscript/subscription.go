package modscript

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	maxSubscriptions  = 4096
	subscriptionBytes = 192
	// scannedPerOne is how many subscriptions are looked through for one instruction.
	scannedPerOne = 8
)

// Subscription is a callback that a script can cancel. While it is active, its
// function is on the script's account.
type Subscription struct {
	userdata lua.LUserData
	half     *Half
	fn       *lua.LFunction // nil once canceled
	once     bool

	due, interval float64 // of a timer
	event         string  // of a listener
}

// Subscribe is for a binding that takes a callback.
func (h *Half) Subscribe(L *lua.LState, fn *lua.LFunction) *Subscription {
	vm.Allocate(L, subscriptionBytes)
	if len(h.subscriptions) >= maxSubscriptions {
		api.Raisef(L, "a module may have %d callbacks, timers and unanswered commands at once; cancel those that it no longer needs", maxSubscriptions)
	}
	s := &Subscription{half: h, fn: fn}
	s.userdata = lua.LUserData{Value: s, Metatable: h.metas.subscription}
	h.subscriptions[s] = struct{}{}
	return s
}

// Value returns the subscription inside Lua.
func (s *Subscription) Value() lua.LValue { return &s.userdata }

// Active reports whether it has not been canceled.
func (s *Subscription) Active() bool { return s.fn != nil }

// Cancel ends the subscription, with any call that waits.
func (s *Subscription) Cancel() {
	s.fn, s.event = nil, ""
	delete(s.half.subscriptions, s)
}

// Post is [Half.Post] for the callback, if that is still active when its turn comes.
func (s *Subscription) Post(args ...lua.LValue) {
	if s.Active() {
		s.half.post(s.call(slices.Clone(args)))
	}
}

func (s *Subscription) call(args []lua.LValue) waiting {
	return waiting{held: args, run: func(*lua.LState) {
		s.half.round.callEach(subscribers{s}, func(L *lua.LState) int { return pushAll(L, args) })
	}}
}

func cancel(L *lua.LState) int {
	api.Self[Subscription](L).Cancel()
	return 0
}

// subscribers are in the order of subscribing. Items never move within their
// array, so a round can walk one list while callbacks subscribe and cancel.
type subscribers []*Subscription

// add returns the subscription from a binding.
func (list *subscribers) add(L *lua.LState, s *Subscription) int {
	if len(*list) == cap(*list) {
		active := list.prune()
		*list = slices.Grow(active, len(active))
	}
	*list = append(*list, s)
	return api.Result(L, s.Value())
}

// prune drops the canceled, and returns the rest.
func (list *subscribers) prune() subscribers {
	canceled := func(s *Subscription) bool { return !s.Active() }
	if slices.ContainsFunc(*list, canceled) {
		*list = slices.DeleteFunc(slices.Clone(*list), canceled)
	}
	return *list
}

func (list *subscribers) where(L *lua.LState, wanted func(*Subscription) bool) (found subscribers) {
	vm.Charge(L, len(list.prune())/scannedPerOne)
	for _, s := range *list {
		if wanted(s) {
			found = append(found, s)
		}
	}
	return found
}
