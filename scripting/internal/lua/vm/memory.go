package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const (
	defaultMemory = 512 << 20
	// filledPerOne is how many new bytes count as one instruction.
	filledPerOne = 64

	// refusalWork is the instructions of surveying that one refusal pays off.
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

// An account only ever counts up, since nothing tells when Go frees a value. When it
// reaches surveyAt, a survey of the live values sets it right.
type account struct {
	bytes    int64
	surveyAt int64
	roots    []lua.LValue
	objects  int // that the latest survey met

	numberBlock   int // see numbers.go
	earlySurveyAt int64

	refusedAt int64 // bytes after the latest survey, if that ended in a refusal
	refusals  int   // how many are to come before another survey is worth its time
}

// Allocate counts memory that a binding is about to take for a script, and the
// work of filling it. Past the cap it ends the run with [ErrMemory], so call it
// first. The bytes count as live until the binding returns.
func Allocate(L *lua.LState, bytes int) {
	t := sensorOf(L)
	t.allocate(max(bytes, 0))
	t.currentFrame.hold(max(bytes, 0))
}

// Keep names a value that only Go holds, such as a handler, until the state is
// closed. Otherwise what it leads to escapes the cap, and a coroutine there is
// closed as garbage. A Go function names what it holds by being an L.NewClosure.
func Keep(L *lua.LState, value lua.LValue) {
	t := sensorOf(L)
	t.state.memory.roots = append(t.state.memory.roots, value)
	t.reserve(slotBytes)
}

// Holder is the Value of a userdata that keeps more alive than a few fields.
type Holder interface {
	// Holds returns the bytes that it keeps in Go, and the Lua values.
	Holds() (bytes int, values []lua.LValue)
}

// Weight allocates bytes, and returns a value that weighs as much. It is the
// upvalue for a Go function that has captured that much.
func Weight(L *lua.LState, bytes int) lua.LValue {
	Allocate(L, bytes)
	return &lua.LUserData{Value: ballast(bytes), Metatable: lua.LNil}
}

type ballast int

func (b ballast) Holds() (int, []lua.LValue) { return int(b), nil }

// Memory returns the bytes on the state's account, which includes recent garbage.
func (s *State) Memory() int64 { return s.memory.bytes }

func (t *sensor) allocate(bytes int) {
	t.reserve(bytes)
	t.charge(bytes / filledPerOne)
}

func (t *sensor) reserve(bytes int) {
	a := &t.state.memory
	if int64(bytes) > a.earlySurveyAt-a.bytes {
		t.state.survey(int64(bytes)) // It is short, so the charges for the memory have paid for it.
	}
	if int64(bytes) <= a.surveyAt-a.bytes {
		a.bytes += int64(bytes)
	} else {
		t.reclaim(int64(bytes))
	}
}

// reclaim looks for room. An eighth of the cap is allocated between two surveys
// even when the state is nearly full, so the account may pass the cap by that much.
func (t *sensor) reclaim(bytes int64) {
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

func (t *sensor) refuseMemory() {
	t.condemn(ErrMemory, fmt.Sprintf("the scripts may keep %.4g MiB", float64(t.state.config.Memory)/(1<<20)))
}

// collectGarbage never runs Go's collector, which the whole process shares.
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
