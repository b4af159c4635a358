package vm

// This is the package's only use of unsafe. gopher-lua has no API to close the
// upvalues of only the frames that an error unwinds, and its own traceback takes
// time for every tail call ever made. The types here repeat the start of its
// private structs, and a test holds them to the real layouts.

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// thread mirrors lua.LState.
type thread struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	_            int32
	_            unsafe.Pointer
	_            [2]unsafe.Pointer
	_            unsafe.Pointer
	currentFrame *frame
	_            bool
	uvcache      *upvalue // the open upvalues, by rising index
	hasErrorFunc bool     // while false, raising an error closes every upvalue
}

// frame mirrors lua.callFrame.
type frame struct {
	Idx        int
	Fn         *lua.LFunction
	Parent     *frame
	Pc         int
	Base       int
	LocalBase  int
	ReturnBase int
	NArgs      int
	NRet       int
	TailCall   int
}

// upvalue mirrors lua.Upvalue.
type upvalue struct {
	next  *upvalue
	_     unsafe.Pointer
	index int
}

func inside(L *lua.LState) *thread { return (*thread)(unsafe.Pointer(L)) }

// closeUpvalues closes the open upvalues of the registers from base up.
func (t *thread) closeUpvalues(base int) {
	link := &t.uvcache
	for *link != nil && (*link).index < base {
		link = &(*link).next
	}
	for open := *link; open != nil; open = open.next {
		(*lua.Upvalue)(unsafe.Pointer(open)).Close()
	}
	*link = nil
}
