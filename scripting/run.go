package scripting

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

const (
	defaultBudget = 20_000_000
	// startBudget lets OnStart and OnLoad spawn a million objects of several components.
	startBudget = 400_000_000
)

var errClosed = errors.New("the scripts have been closed")

// scriptError is a script's error in the terms of package systems.
type scriptError struct{ failure *vm.Error }

func (e scriptError) Error() string { return e.failure.Error() }
func (e scriptError) Stack() string { return e.failure.Traceback }
func (e scriptError) Unwrap() error { return e.failure }

// Is makes both a spent instruction budget and a lack of memory match systems.ErrOverrun, because either failure
// may use up the whole budget again in every tick.
func (e scriptError) Is(target error) bool {
	return target == systems.ErrOverrun && (errors.Is(e.failure, vm.ErrOverrun) || errors.Is(e.failure, vm.ErrMemory))
}

// run calls body within an instruction budget. Every call into Lua goes through run. An error that has no line
// of its own gets the line at which the rule was declared.
func (i *Instance) run(at site, budget int64, body func(*lua.LState)) error {
	if i.state == nil {
		return errClosed
	}
	if now := i.sim.Now(); now != i.shownTime {
		i.shownTime = now
		i.refreshTime(i.state.L)
	}
	if i.mistakes != nil {
		i.mistakes.beforeRule(at)
	}
	if c := i.client; c != nil {
		budget = max(min(budget, c.left), 0)
		defer func() { c.left -= i.state.Used() }()
	}
	failure, failed := errors.AsType[*vm.Error](i.state.Run(budget, body))
	if !failed {
		return nil
	}
	return at.scriptError(failure)
}

func (s site) scriptError(failure *vm.Error) scriptError {
	if failure.File == "" {
		failure.File, failure.Line = s.file, s.line
	}
	return scriptError{failure}
}

func call(L *lua.LState, fn *lua.LFunction, results int, args ...lua.LValue) {
	L.Push(fn)
	for _, arg := range args {
		L.Push(arg)
	}
	vm.Call(L, len(args), results)
}

// ask calls a Lua function that may refuse a request, and returns a refusal as an error. The function refuses
// with `return false, reason`, or with Lua's usual `return nil, reason`, which must not be mistaken for
// acceptance. pushArguments pushes the function's arguments.
func (i *Instance) ask(at site, fn *lua.LFunction, pushArguments func(*lua.LState)) error {
	var refusal error
	err := i.run(at, i.budget, func(L *lua.LState) {
		L.Push(fn)
		pushArguments(L)
		L.Call(L.GetTop()-1, 2)
		answer, reason := L.Get(1), L.Get(2)
		if lua.LVAsBool(answer) || answer == lua.LNil && reason == lua.LNil {
			return
		}
		refusal = systems.Refusal("the game refused")
		if reason != lua.LNil {
			refusal = systems.Refusal(vm.ToString(L, reason))
		}
	})
	if err != nil {
		return err
	}
	return refusal
}
