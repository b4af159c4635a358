package vm

import (
	"sync"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxResumes bounds coroutines inside coroutines, which nest on Go's stack.
	maxResumes = 64
	// coroutineCost is the charge for allocating a coroutine's stacks.
	coroutineCost = 500
	shimName      = "(coroutine)"
)

// gopher-lua switches threads correctly only if the body is a Lua function, and
// yield is neither a tail call nor asked for a fixed number of results. The
// shim makes all three true.
var shim = sync.OnceValue(func() *Chunk {
	chunk, err := Compile(shimName, `
		local yield = ...
		local function pass(...) return ... end
		return function(...) return pass(yield(...)) end,
			function(body) return function(...) return pass(body(...)) end end`)
	if err != nil {
		panic(err)
	}
	return chunk
})

// coroutines is the coroutine library, on top of gopher-lua's.
type coroutines struct {
	*State
	stockCreate, stockResume lua.LGFunction
	shimBody                 lua.LValue
}

func (s *State) coroutineLibrary(stock *lua.LTable) *lua.LTable {
	L := s.L
	L.Push(s.Load(shim()))
	L.Push(L.NewFunction(yield))
	L.Call(1, 2)
	defer L.Pop(2)
	c := coroutines{s, goFunction(stock, "create"), goFunction(stock, "resume"), L.Get(-1)}
	library := L.NewTable()
	library.RawSetString("yield", L.Get(-2))
	s.define(library, "create", c.create)
	s.define(library, "isyieldable", isYieldable)
	s.define(library, "resume", c.resume)
	s.define(library, "running", running)
	s.define(library, "status", func(L *lua.LState) int { return result(L, lua.LString(c.status(L.CheckThread(1)))) })
	s.define(library, "wrap", c.wrap)
	return library
}

func (c coroutines) create(L *lua.LState) int {
	body := L.CheckFunction(1)
	Charge(L, coroutineCost)
	L.SetTop(0)
	L.Push(c.shimBody)
	L.Push(body)
	L.Call(1, 1)
	// With a context, the new thread would get a child of it, which does not count.
	L.RemoveContext()
	defer L.SetContext(&c.meter)
	c.stockCreate(L)
	L.CheckThread(L.GetTop()).SetContext(&c.meter)
	return 1
}

func (c coroutines) resume(L *lua.LState) int {
	switch status := c.status(L.CheckThread(1)); {
	case status == "dead":
		return outcome(L, lua.LString("cannot resume dead coroutine"))
	case status != "suspended":
		return outcome(L, lua.LString("cannot resume non-suspended coroutine"))
	case c.resumes == maxResumes:
		return outcome(L, lua.LString("too many coroutines inside one another"))
	}
	c.resumes++
	defer func() {
		c.resumes--
		L.G.CurrentThread = L
	}()
	results := c.stockResume(L)
	c.meter.passOnOverrun(L)
	return results
}

func (c coroutines) wrap(L *lua.LState) int {
	c.create(L)
	return result(L, L.NewClosure(func(L *lua.LState) int {
		L.Insert(L.Get(lua.UpvalueIndex(1)), 1)
		results := c.resume(L)
		if L.Get(-results) == lua.LFalse {
			L.Error(L.Get(-1), 0)
		}
		return results - 1
	}, L.Get(-1)))
}

func (c coroutines) status(co *lua.LState) string {
	switch {
	case co.Dead:
		return "dead"
	case co == co.G.CurrentThread:
		return "running"
	case co.Parent != nil || co == c.L:
		return "normal"
	}
	return "suspended"
}

func running(L *lua.LState) int {
	L.Push(L)
	L.Push(lua.LBool(L.Parent == nil))
	return 2
}

func yield(L *lua.LState) int {
	if L.Parent == nil {
		raisef(L, "attempt to yield from outside a coroutine")
	}
	if calledThroughGo(L) {
		raisef(L, "cannot yield across pcall, a metamethod, an iterator or a callback")
	}
	return -1
}

func isYieldable(L *lua.LState) int {
	return result(L, lua.LBool(L.Parent != nil && !calledThroughGo(L)))
}

// calledThroughGo reports whether any caller waits on Go's stack, which a yield
// would abandon. Only a call instruction does not.
func calledThroughGo(L *lua.LState) bool {
	for f := inside(L).currentFrame.Parent; f != nil; f = f.Parent {
		if f.Fn.IsG {
			return true
		}
		const opcodeShift = 26
		if op := int(f.Fn.Proto.Code[f.Pc-1] >> opcodeShift); op != lua.OP_CALL && op != lua.OP_TAILCALL {
			return true
		}
	}
	return false
}
