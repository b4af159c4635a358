package vm

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxNestedCoroutines = 200
	maxCoroutines       = 10_000 // counts the coroutines that have started and not ended
	// switchCost is the charge for going into a coroutine and back.
	switchCost = 10
	// goFrameBytes is how many bytes of its goroutine's stack one Lua call is assumed to take.
	goFrameBytes = 1024
	// Starting a coroutine triggers a survey, which closes the unreachable coroutines, only if at least leastSweep
	// coroutines have started and not ended.
	leastSweep = 64
	// Every sweepWork instructions that a survey cost raise that threshold by one coroutine, so that an expensive
	// survey is repeated less often.
	sweepWork = 500
)

// A coroutine runs on a goroutine of its own, which is parked while the coroutine is suspended. So a coroutine can
// yield from anywhere, even with calls of Go functions on its stack.
type coroutine struct {
	*thread
	body       lua.LValue
	passing    []lua.LValue // arguments on their way in, results on their way out
	thrown     lua.LValue   // the error that it died of
	failure    *Error       // that error with its traceback
	nesting    int
	stackBytes int
	place      int // the index in coroutines.started

	next  func() (struct{}, bool)
	yield func(struct{}) bool
	stop  func()
}

// coroutines tracks the coroutines of a state that have a goroutine.
type coroutines struct {
	started []*coroutine
	spare   int // the next survey is due when started has leastSweep+spare coroutines
}

func (s *State) newCoroutine(L *lua.LState, body lua.LValue) *coroutine {
	depth := min(s.config.CallDepth, coroutineCallDepth)
	Allocate(L, depth*frameBytes+firstRegisters*slotBytes)
	co := &coroutine{thread: s.newThread(depth), body: body}
	co.coroutine = co
	return co
}

// resume passes the top nargs values of L to the coroutine, and replaces them with what the coroutine yields or
// returns. If the coroutine fails or cannot be resumed, resume returns the error value.
func (co *coroutine) resume(L *lua.LState, nargs int) (thrown lua.LValue) {
	from := threadOf(L)
	from.charge(switchCost + nargs/valuesPerOne)
	if refusal := co.prepare(from); refusal != "" {
		return lua.LString(refusal)
	}
	co.passing = takeValues(L, nargs, co.passing)
	co.Parent, co.G.CurrentThread = L, co.l
	_, suspended := co.next()
	co.Parent, co.G.CurrentThread = nil, L
	if !suspended {
		co.retire()
	}
	co.state.raiseFatal(L)
	if co.thrown != nil {
		co.state.raised = co.failure
		chargeCatch(L, co.thrown)
		return co.thrown
	}
	from.charge(co.deliver(L) / valuesPerOne)
	return nil
}

// prepare gives the coroutine a goroutine, or says why it cannot be resumed.
func (co *coroutine) prepare(from *thread) (refusal string) {
	all := &co.state.coroutines
	if co.next == nil && len(all.started) >= min(leastSweep+all.spare, maxCoroutines) {
		from.charge(co.state.survey(0))
	}
	nesting := 1
	if from.coroutine != nil {
		nesting += from.coroutine.nesting
	}
	switch {
	case co.Dead:
		return "cannot resume dead coroutine"
	case co.Parent != nil:
		return "cannot resume non-suspended coroutine"
	case nesting > maxNestedCoroutines:
		return "too many coroutines inside one another"
	case co.next == nil && len(all.started) >= maxCoroutines:
		return "too many coroutines: 10000 have started and not ended"
	case co.next == nil:
		co.next, co.stop = iter.Pull(co.run)
		co.place, all.started = len(all.started), append(all.started, co)
	}
	co.nesting = nesting
	return ""
}

func (co *coroutine) run(yield func(struct{}) bool) {
	co.yield = yield
	protect(co.l, 0, func(L *lua.LState) int {
		L.Push(co.body)
		L.Call(co.deliver(L), lua.MultRet)
		co.passing = takeValues(L, L.GetTop(), co.passing)
		return 0
	}, func(recovered any) {
		if co.state.meter.fatal == nil {
			co.thrown, co.failure = thrownValue(recovered), co.state.describe(co.l, recovered)
		}
	})
}

// suspend is coroutine.yield.
func (co *coroutine) suspend() int {
	if bytes := (co.currentFrame.Idx + 1) * goFrameBytes; bytes > co.stackBytes {
		co.reserve(bytes - co.stackBytes)
		co.stackBytes = bytes
	}
	co.passing = takeValues(co.l, co.l.GetTop(), co.passing)
	co.yield(struct{}{})
	co.state.raiseFatal(co.l)
	return co.deliver(co.l)
}

func takeValues(L *lua.LState, count int, into []lua.LValue) []lua.LValue {
	r := fieldsOf(L).reg
	into = append(into[:0], r.array[r.top-count:r.top]...)
	L.Pop(count)
	return into
}

func (co *coroutine) deliver(L *lua.LState) int {
	values := co.passing
	if co.passing = values[:0]; cap(values) > firstRegisters {
		co.passing = nil // No survey counts this slice, so a large one is dropped.
	}
	defer clear(values)
	return result(L, values...)
}

// discard ends a suspended coroutine without running any more of it.
func (co *coroutine) discard() {
	if s := co.state; co.next != nil && !co.Dead {
		outer, raised := s.meter, s.raised
		s.meter = canceledMeter()
		co.stop()
		s.meter, s.raised = outer, raised
		co.retire()
	}
	co.Dead, co.body = true, nil
}

func (co *coroutine) retire() {
	all := &co.state.coroutines
	last := all.started[len(all.started)-1]
	all.started[co.place], last.place = last, co.place
	all.started = slices.Delete(all.started, len(all.started)-1, len(all.started))
	co.Dead, co.body, co.stackBytes = true, nil, 0
}

// sweep discards the coroutines that a survey did not reach: Go's collector
// never frees a parked goroutine.
func (all *coroutines) sweep(reached func(*lua.LState) bool, surveyWork int) {
	for _, co := range slices.Clone(all.started) {
		if co.Parent == nil && !reached(co.l) {
			co.discard()
		}
	}
	all.spare = 2*len(all.started) + surveyWork/sweepWork
}
