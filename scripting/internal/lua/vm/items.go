package vm

import lua "github.com/yuin/gopher-lua"

// Refill restores the run's whole budget. Call it after each item of the run's work, such as an entity. Unused
// budget does not accumulate, so an endless loop is stopped as quickly in the last item as in the first.
func Refill(L *lua.LState) {
	m := &stateOf(L).meter
	m.left = m.budget
}

// Failures counts the errors of a run that goes on after them, and keeps the first.
type Failures struct {
	First *Error
	Count int
}

// Try calls body, and counts the error if body fails. The error costs as much as an error that pcall catches, so
// the budget also ends a long series of failures. Like pcall, Try does not catch an overrun.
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
