package vm

import lua "github.com/yuin/gopher-lua"

func (s *State) coroutineLibrary() *lua.LTable {
	library := s.L.CreateTable(0, 8)
	s.define(library, "close", closeCoroutine)
	s.define(library, "create", func(L *lua.LState) int { return result(L, s.createCoroutine(L, "create").l) })
	s.define(library, "isyieldable", isYieldable)
	s.define(library, "resume", resumeCoroutine)
	s.define(library, "running", runningCoroutine)
	s.define(library, "status", func(L *lua.LState) int { return result(L, lua.LString(checkThread(L, "status").status())) })
	s.define(library, "wrap", s.wrapCoroutine)
	s.define(library, "yield", yieldCoroutine)
	return library
}

func checkThread(L *lua.LState, function string) *thread {
	other, isThread := L.Get(1).(*lua.LState)
	if !isThread {
		refuseArgument(L, 1, function, "coroutine")
	}
	return threadOf(other)
}

func (s *State) createCoroutine(L *lua.LState, function string) *coroutine {
	if L.Get(1).Type() != lua.LTFunction {
		refuseArgument(L, 1, function, "function")
	}
	return s.newCoroutine(L, L.Get(1))
}

func resumeCoroutine(L *lua.LState) int {
	co := checkThread(L, "resume").coroutine
	if co == nil {
		return outcome(L, lua.LString("cannot resume non-suspended coroutine"))
	}
	if thrown := co.resume(L, L.GetTop()-1); thrown != nil {
		return outcome(L, thrown)
	}
	L.Replace(1, lua.LTrue)
	return L.GetTop()
}

func (s *State) wrapCoroutine(L *lua.LState) int {
	co := s.createCoroutine(L, "wrap")
	return result(L, L.NewClosure(func(L *lua.LState) int {
		wasDead := co.Dead
		thrown := co.resume(L, L.GetTop())
		if thrown == nil {
			return L.GetTop()
		}
		// Only a refusal to resume gets the caller's position. An error raised inside the coroutine keeps its own.
		if caller := fieldsOf(L).currentFrame.Parent; (wasDead || !co.Dead) && caller.isScript() {
			thrown = lua.LString(caller.position() + thrown.String())
		}
		L.Error(thrown, 0)
		return 0
	}, co.l))
}

func closeCoroutine(L *lua.LState) int {
	t := checkThread(L, "close")
	if status := t.status(); status != "suspended" && status != "dead" {
		raisef(L, "cannot close a %s coroutine", status)
	}
	t.coroutine.discard()
	thrown := t.coroutine.thrown
	t.coroutine.thrown = nil
	Charge(L, CatchCost)
	L.SetTop(0)
	return outcome(L, thrown)
}

func (t *thread) status() string {
	switch {
	case t.Dead:
		return "dead"
	case t.l == t.G.CurrentThread:
		return "running"
	case t.Parent != nil || t.coroutine == nil:
		return "normal"
	}
	return "suspended"
}

func runningCoroutine(L *lua.LState) int {
	return result(L, L, lua.LBool(threadOf(L).coroutine == nil))
}

func isYieldable(L *lua.LState) int {
	t := threadOf(L)
	if L.GetTop() > 0 {
		t = checkThread(L, "isyieldable")
	}
	return result(L, lua.LBool(t.coroutine != nil && t.innerRuns == 0))
}

func yieldCoroutine(L *lua.LState) int {
	t := threadOf(L)
	if t.coroutine == nil {
		raisef(L, "attempt to yield from outside a coroutine")
	}
	if t.innerRuns > 0 {
		raisef(L, "attempt to yield out of a handler")
	}
	return t.coroutine.suspend()
}
