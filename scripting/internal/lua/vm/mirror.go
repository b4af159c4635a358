package vm

// This is the package's only use of unsafe. gopher-lua has no API to read the next instruction, to measure a
// table's memory, or to close the upvalues of only the frames that an error unwinds. The types here repeat the
// first fields of its private structs, and mirror_check.go compares them with the real layouts when the program
// starts.

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// threadFields mirrors lua.LState.
type threadFields struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	_            int32
	reg          *registers
	stack        callStackValue
	alloc        *numberBlocks
	currentFrame *frame
	_            bool
	uvcache      *upvalue                           // the open upvalues, by rising index
	hasErrorFunc bool                               // while false, raising an error closes every upvalue
	mainLoop     func(L *lua.LState, called *frame) // runs Lua until the frame returns
}

// callStackValue mirrors the interface that holds a thread's call stack.
type callStackValue struct {
	_     unsafe.Pointer
	calls *callStack
}

// callStack mirrors lua.fixedCallFrameStack.
type callStack struct {
	array []frame
	sp    int
}

// registers mirrors lua.registry.
type registers struct {
	array  []lua.LValue
	top    int
	growBy int
}

// numberBlocks mirrors lua.allocator.
type numberBlocks struct{ size int }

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

// tableContents mirrors lua.LTable.
type tableContents struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue       // of dict and strdict, in the order of insertion
	k2i       map[lua.LValue]int // a key's place in keys
}

func fieldsOf(L *lua.LState) *threadFields { return (*threadFields)(unsafe.Pointer(L)) }

func contents(t *lua.LTable) *tableContents { return (*tableContents)(unsafe.Pointer(t)) }

// numberAt returns the Lua value of a number that will never change. Unlike a conversion, it allocates nothing.
func numberAt(x *float64) lua.LValue {
	value := lua.LValue(lua.LNumber(0))
	(*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] = unsafe.Pointer(x)
	return value
}

// identify returns a number that is unique to an object for as long as it lives, since Go's heap does not
// move.
func identify[T any](object *T) uintptr { return uintptr(unsafe.Pointer(object)) }

// identifyValue is identify for the pointer inside a value.
func identifyValue(value lua.LValue) uintptr { return reflect.ValueOf(value).Pointer() }

func identifyText(text string) [2]uintptr {
	return [2]uintptr{identify(unsafe.StringData(text)), uintptr(len(text))}
}

// closeUpvalues closes the open upvalues of the registers from base up.
func (t *threadFields) closeUpvalues(base int) {
	link := &t.uvcache
	for *link != nil && (*link).index < base {
		link = &(*link).next
	}
	for open := *link; open != nil; open = open.next {
		(*lua.Upvalue)(unsafe.Pointer(open)).Close()
	}
	*link = nil
}

func (t *threadFields) openUpvalues() (count int) {
	for open := t.uvcache; open != nil; open = open.next {
		count++
	}
	return count
}

// hold records bytes that a Go function has allocated, and that no survey can reach yet. The count is kept
// in the frame's Pc, which every call sets to 0 and only Lua functions use.
func (f *frame) hold(bytes int) {
	if f != nil && f.Fn.IsG && f.Pc >= 0 {
		f.Pc += bytes
	}
}

// holdNothing makes hold do nothing for this frame. The body of a run calls holdNothing, because that body outlives
// most of what it allocates.
func (f *frame) holdNothing() { f.Pc = -1 }

func (f *frame) held() int {
	if f.Fn.IsG {
		return max(f.Pc, 0)
	}
	return 0
}
