package uibind_test

import "testing"

// after lets some time pass, and then runs a frame that ends with source.
func (s *script) after(seconds float64, source string) {
	s.Helper()
	s.seconds += seconds
	s.run(source)
}

// animated has the function play, whose animations of one second note their calls, and heard, which checks the notes.
func animated(t *testing.T) *script {
	s := withPanel(t)
	s.run(`local notes = {}
		function play(element, name, options)
			options.duration = 1
			options.onUpdate = function(t) table.insert(notes, name .. t) end
			options.onComplete = function() table.insert(notes, name .. "!") end
			return element:ScheduleAnimation(options)
		end
		function heard(want) local got = table.concat(notes, " "); notes = {}; assert(got == want, got) end`)
	return s
}

func TestAnAnimationRunsToItsEnd(t *testing.T) {
	s := animated(t)
	s.run(`a = play(ok, "a", {}); play(ok, "b", { curve = 2 })`)
	s.after(0.5, `heard("a0.5 b0.25"); assert(not a:IsComplete())`)
	s.after(0.75, `heard("a1 a! b1 b!"); assert(a:IsComplete()); a:Complete()`)
	s.after(1, `heard("")`)
	if len(s.posted) > 0 {
		t.Error("frames are still asked for")
	}
}

func TestAnAnimationIsStoppedReplacedOrDeleted(t *testing.T) {
	s := animated(t)
	s.run(`play(ok, "a", {}):Stop(); play(ok, "b", {}):Stop(true); heard("b1 b!")
		play(ok, "c", { replaceExisting = true }); play(ok, "d", {}); play(ok, "e", { replaceExisting = true })
		play(field, "f", {}); assert(field:Delete() and not field:Delete())`)
	s.after(0.5, `heard("d0.5 e0.5")`)
}

func TestAnAnimationThatFailsStopsAlone(t *testing.T) {
	s := animated(t)
	s.run(`UI:ScheduleAnimation(ok, { duration = 9, onUpdate = function() error("oops") end }); play(ok, "a", {})`)
	s.seconds = 0.25
	s.fails(``, "oops")
	s.after(0.25, `heard("a0.5")`)
}

func TestAnimationsAreLimited(t *testing.T) {
	s := animated(t)
	s.run(`for i = 1, 128 do assert(play(ok, "a", {})) end
		assert(play(box, "b", {}) == nil); ok:Delete(); assert(play(box, "b", {}))`)
	s.fails(`box:ScheduleAnimation({ duration = 0/0 })`, "duration must be a finite number")
	s.fails(`box:ScheduleAnimation({ duraton = 1 })`, `did you mean "duration"`)
}
