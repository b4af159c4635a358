package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const (
	defaultMemory = 512 << 20
	// filledPerOne is how many new bytes count as one instruction.
	filledPerOne = 64

	// refusalWork is how many instructions of a futile survey allow one later allocation to be refused without
	// a survey.
	refusalWork = 20_000
)

// What values are taken to weigh, in bytes.
const (
	pointerBytes  = 8
	slotBytes     = 24 // an array's item or a register, with a number in it
	keyBytes      = 128
	mapBytes      = 256
	tableBytes    = 96
	stringBytes   = 16
	functionBytes = 64
	upvalueBytes  = 56
	userdataBytes = 128
	frameBytes    = 80
	// storedBytes is reserved when a table takes a value that a binding may have
	// made without Allocate. The next survey finds what it really weighs.
	storedBytes = 128
)

// An account is the memory that a state's scripts are charged with. It only grows, since nothing tells
// when Go frees a value. When it reaches surveyAt, a survey of the live values corrects it.
type account struct {
	bytes    int64
	surveyAt int64
	roots    []lua.LValue
	objects  int // how many objects the latest survey found

	numberBlock   int // see numbers.go
	earlySurveyAt int64

	refusedAt int64 // bytes after the latest survey, if that ended in a refusal
	refusals  int   // how many are to come before another survey is worth its time
}

// Allocate counts memory that a binding is about to take for a script, and the
// work of filling it. Past the cap it ends the run with [ErrMemory], so call it
// first. The bytes count as live until the binding returns.
func Allocate(L *lua.LState, bytes int) {
	t := threadOf(L)
	t.allocate(max(bytes, 0))
	t.currentFrame.hold(max(bytes, 0))
}

// Keep registers a value that only Go holds, such as a handler, until the state is closed. Otherwise the
// memory that the value refers to escapes the cap, and a coroutine that it refers to is closed as garbage.
// A Go function registers what it holds as the upvalues of an L.NewClosure.
func Keep(L *lua.LState, value lua.LValue) {
	t := threadOf(L)
	t.state.memory.roots = append(t.state.memory.roots, value)
	t.reserve(slotBytes)
}

// Holder is the Value of a userdata that keeps more alive than a few fields.
type Holder interface {
	// Holds returns the bytes that it keeps in Go, and the Lua values.
	Holds() (bytes int, values []lua.LValue)
}

// Weight counts bytes as allocated, and returns a value that a survey counts at that size. A Go function
// that has captured so much memory keeps the value as an upvalue.
func Weight(L *lua.LState, bytes int) lua.LValue {
	Allocate(L, bytes)
	return &lua.LUserData{Value: fixedWeight(bytes), Metatable: lua.LNil}
}

type fixedWeight int

func (b fixedWeight) Holds() (int, []lua.LValue) { return int(b), nil }

// Memory returns the bytes on the state's account, which includes recent garbage.
func (s *State) Memory() int64 { return s.memory.bytes }

func (t *thread) allocate(bytes int) {
	t.reserve(bytes)
	t.charge(bytes / filledPerOne)
}

func (t *thread) reserve(bytes int) {
	a := &t.state.memory
	if int64(bytes) > a.earlySurveyAt-a.bytes {
		t.state.survey(int64(bytes)) // An early survey is short, so the charges for memory cover it.
	}
	if int64(bytes) <= a.surveyAt-a.bytes {
		a.bytes += int64(bytes)
	} else {
		t.reclaim(int64(bytes))
	}
}

// reclaim surveys the live values to make room for an allocation, or ends the run. An eighth of the cap is
// allocated between two surveys even when the state is nearly full, so the account may pass the cap by
// that much.
func (t *thread) reclaim(bytes int64) {
	a, limit := &t.state.memory, t.state.config.Memory
	if bytes > limit {
		t.refuseMemory()
	}
	if a.refusals > 0 {
		a.refusals--
		t.refuseMemory()
	}
	slack := limit / 8
	futile := a.refusedAt > 0 && a.bytes-a.refusedAt <= slack
	work := t.state.survey(bytes)
	if a.bytes+bytes > limit {
		a.surveyAt, a.refusedAt = limit+slack, a.bytes
		if futile && a.bytes > limit {
			a.refusals = work / refusalWork
		}
		t.refuseMemory()
	}
	a.bytes += bytes
	a.surveyAt, a.refusedAt = max(limit, a.bytes+slack), 0
	t.charge(work)
}

func (t *thread) refuseMemory() {
	t.abort(ErrMemory, fmt.Sprintf("the scripts may keep %.4g MiB", float64(t.state.config.Memory)/(1<<20)))
}

// collectGarbage is Lua's collectgarbage. It never runs Go's collector, which the whole process shares.
func (s *State) collectGarbage(L *lua.LState) int {
	switch option := L.OptString(1, "collect"); option {
	case "collect":
		s.memory.refusals = 0
		Charge(L, s.survey(0))
	case "count":
		return result(L, lua.LNumber(s.memory.bytes)/1024)
	case "step", "isrunning":
		return result(L, lua.LTrue)
	case "incremental", "generational":
		return result(L, lua.LString("incremental"))
	case "stop", "restart", "setpause", "setstepmul":
	default:
		raisef(L, "bad argument #1 to 'collectgarbage' (invalid option '%.40s')", option)
	}
	return result(L, lua.LNumber(0))
}
