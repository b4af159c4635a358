package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const (
	defaultMemory = 512 << 20
	// Allocating filledPerOne bytes is charged as one instruction.
	filledPerOne = 64

	// refusalWork keeps a state that stays over its cap from repeating expensive surveys. When a repeated survey
	// finds the state still over the cap, later allocations that would need a survey are refused without one: one
	// allocation for every refusalWork instructions that the survey cost.
	refusalWork = 20_000
)

// These are the estimated sizes of values, in bytes.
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
	// storedBytes is counted when a table stores a value that a binding may have made without calling Allocate. The
	// next survey finds the value's real size.
	storedBytes = 128
)

// An account is the memory that a state's scripts are charged with. The count only grows, since Go does not report
// when it frees a value. When the count reaches surveyAt, a survey of the live values (survey.go) corrects it.
type account struct {
	bytes    int64
	surveyAt int64
	roots    []lua.LValue
	objects  int // how many objects the latest survey found

	numberBlock   int // see numbers.go
	earlySurveyAt int64

	refusedAt int64 // bytes after the latest survey, if that ended in a refusal
	refusals  int   // how many more allocations are refused without a survey; see refusalWork
}

// Allocate counts memory that a binding is about to take for a script, and the work of filling that memory. Past
// the cap, Allocate ends the run with [ErrMemory], so call it before allocating. The bytes count as live until the
// binding returns.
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

// Holder is implemented by the Value of a userdata that keeps more memory alive than a few fields, so that a survey
// can count that memory.
type Holder interface {
	// Holds returns how many bytes of Go memory the userdata keeps alive, and the Lua values that it refers to.
	Holds() (bytes int, values []lua.LValue)
}

// Weight counts bytes as allocated, and returns a value that a survey counts at that size. A Go closure that has
// captured that much memory keeps the value as an upvalue, so that the memory is counted while the closure lives.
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

// reclaim surveys the live values to make room for an allocation, or ends the run. Scripts may allocate an eighth
// of the cap between two surveys even when the state is nearly full, so the account may pass the cap by that much.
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
