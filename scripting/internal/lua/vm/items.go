package vm

import lua "github.com/yuin/gopher-lua"

// Refill gives the run its whole budget back, after it has finished an item such as an entity.
// The budget never grows, so an endless loop is stopped as soon in the last item as in the first.
func Refill(L *lua.LState) {
	m := &stateOf(L).meter
	m.left = m.budget
}

// Failures counts the errors of a run that goes on after them, and keeps the first.
type Failures struct {
	First *Error
	Count int
}

// Try calls body, and counts its error. That is charged as one that pcall catches, so the
// budget also ends a long row of failures. Like pcall, Try does not catch an overrun.
func (f *Failures) Try(L *lua.LState, body func()) {
	s := stateOf(L)
	var thrown lua.LValue
	protect(L, 0, func(L *lua.LState) int {
		fieldsOf(L).currentFrame.holdNothing()
		body()
		return 0
	}, func(recovered any) {
		if thrown = thrownValue(recovered); f.First == nil && s.meter.fatal == nil {
			f.First = s.describe(L, recovered)
		}
	})
	s.raiseFatal(L)
	if thrown != nil {
		f.Count++
		chargeCatch(L, thrown)
	}
}
