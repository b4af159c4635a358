package ecs

import "errors"

// ErrFrozen reports an attempt to change a frozen world in any way other than writing the
// values of components. A method with an error result returns it, and any other method panics
// with it.
var ErrFrozen = errors.New("the world is frozen: a Parallel loop, or a system with Reads or Writes, can only read and write the values of components")

// Freeze calls f while the world's structure is fixed: nothing can be spawned,
// despawned, added, removed or defined. Meanwhile any number of goroutines may loop
// over queries and reach entities. It is up to them that none uses a value that
// another is writing, and that all have finished when f returns.
func (w *World) Freeze(f func()) {
	if !w.frozen {
		for _, prepare := range w.beforeFreeze {
			prepare()
		}
		w.beginLoop() // Edits check for a running loop anyway, and check frozen only in that case.
		w.frozen = true
		defer w.thaw()
	}
	f()
}

// BeforeFreeze makes the world call prepare each time that it is about to be frozen.
func (w *World) BeforeFreeze(prepare func()) { w.beforeFreeze = append(w.beforeFreeze, prepare) }

// Frozen reports whether a query's Parallel, or a system with Reads or Writes, is under way.
func (w *World) Frozen() bool { return w.frozen }

// Looping reports whether a loop over a query is running, so that spawns and despawns would be queued.
func (w *World) Looping() bool { return w.loops > 0 }

func (w *World) thaw() {
	w.frozen = false
	w.endLoop()
}

func (w *World) refuseIfFrozen() {
	if w.frozen {
		panic(ErrFrozen)
	}
}
