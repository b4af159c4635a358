package kernel

// An error ends a loop at its entity, and leaves all later ones as they were. So a
// thread calculates a part of the query, and holds its results until every earlier
// part is known to have passed. From the first part that fails, the rest of the query
// is left untouched, for one thread to go through in order.

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
)

const (
	// partRows keeps a part's rows and results in a core's cache until they are written back.
	partRows = 16 * blockRows
	// minThreadRows is about the share of a query that repays waking a thread.
	minThreadRows = 15_000
	// maxHeld is how many parts a thread may run ahead of the slowest. It bounds the memory.
	maxHeld = 8
)

// The states of a part.
const (
	pending uint32 = iota
	passed
	failed
)

// A split runs one program on several threads.
type split struct {
	program *program
	team    parallel.Team
	workers []*worker // by thread
	parts   []block
	states  []atomic.Uint32 // by part
}

// A worker is what one thread of a split has to itself.
type worker struct {
	machine *machine
	cleared int        // every part before this one has passed
	held    []heldPart // oldest first
	spare   [][]result
}

// A heldPart has a result for each store of each of its blocks.
type heldPart struct {
	part    int
	results []result
}

type result struct {
	numbers numbers
	mask    mask
}

// run returns how many rows it has done, counting from the query's first.
func (s *split) run(query *ecs.Query, in inputs, threads int) (done int) {
	s.cut(query)
	for len(s.workers) < threads {
		s.workers = append(s.workers, &worker{machine: newMachine(s.program)})
	}
	workers := s.workers[:threads]
	for _, w := range workers {
		w.reset()
		w.machine.prepare(in, blockRows)
	}
	s.team.Run(s, len(s.parts), threads)
	for _, w := range workers {
		s.release(w)
	}
	for _, part := range s.parts[:workers[0].cleared] {
		done += part.rows
	}
	return done
}

func (s *split) cut(query *ecs.Query) {
	s.parts = s.parts[:0]
	for table := range query.Tables() {
		for first := 0; first < table.Len(); first += partRows {
			s.parts = append(s.parts, block{table, first, min(partRows, table.Len()-first)})
		}
	}
	s.states = slices.Grow(s.states[:0], len(s.parts))[:len(s.parts)]
	clear(s.states)
}

// Do calculates one part. Parts are taken in order, and a thread waits only after
// it has settled its own, so the part that it waits for is always under way.
func (s *split) Do(part, thread int) {
	defer s.states[part].CompareAndSwap(pending, failed) // after a panic too
	w := s.workers[thread]
	if s.stopped(w) || !w.calculate(part, s.parts[part]) {
		return
	}
	s.states[part].Store(passed)
	for s.release(w); len(w.held) >= maxHeld && !s.stopped(w); s.release(w) {
		runtime.Gosched()
	}
}

// stopped catches up with the parts that have passed, and reports whether the next has failed.
func (s *split) stopped(w *worker) bool {
	for ; w.cleared < len(s.parts); w.cleared++ {
		if state := s.states[w.cleared].Load(); state != passed {
			return state == failed
		}
	}
	return false
}

// release writes back the held parts that no failure can come before.
func (s *split) release(w *worker) {
	s.stopped(w)
	for len(w.held) > 0 && w.held[0].part < w.cleared {
		oldest := w.held[0]
		w.writeBack(s.parts[oldest.part], oldest.results)
		w.held, w.spare = slices.Delete(w.held, 0, 1), append(w.spare, oldest.results)
	}
}

// reset drops what the last run held after a failure.
func (w *worker) reset() {
	for _, dropped := range w.held {
		w.spare = append(w.spare, dropped.results)
	}
	w.cleared, w.held = 0, w.held[:0]
}

// calculate holds the results of a part, and reports whether all its rows have passed.
func (w *worker) calculate(number int, part block) bool {
	m, results := w.machine, w.takeResults()
	w.held = append(w.held, heldPart{number, results})
	for first := 0; first < part.rows; first += blockRows {
		b := part.blockAt(first)
		if !m.calculate(b) {
			return false
		}
		for i, s := range m.stores {
			if from := &m.slots[s.value]; s.Kind == ecs.Bool {
				results[i].mask = from.mask
			} else {
				copy(results[i].numbers[:b.rows], from.numbers[:])
			}
		}
		results = results[len(m.stores):]
	}
	return true
}

func (w *worker) takeResults() (results []result) {
	if last := len(w.spare) - 1; last >= 0 {
		results, w.spare = w.spare[last], w.spare[:last]
		return results
	}
	return make([]result, partRows/blockRows*len(w.machine.stores))
}

func (w *worker) writeBack(part block, results []result) {
	for first := 0; first < part.rows; first += blockRows {
		for i, s := range w.machine.stores {
			writeBack(s.field, part.blockAt(first), &results[i].numbers, &results[i].mask)
		}
		results = results[len(w.machine.stores):]
	}
}

// blockAt returns the block that starts so many rows into a part.
func (b block) blockAt(row int) block {
	return block{b.table, b.first + row, min(blockRows, b.rows-row)}
}
