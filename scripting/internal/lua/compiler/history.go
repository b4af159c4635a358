package compiler

const (
	// patience is how many rows in a row must exit before later ones go to the interpreter untried.
	patience = 8
	// longestRest is the most rows that go to the interpreter between two tries.
	longestRest = 256
	// recalledRows is roughly how many of the latest rows Describe speaks of.
	recalledRows = 4096
)

// A history follows how often rows exit, so that little work is spent on tries that fail. It decides only how a row
// runs, and never what the row does.
type history struct {
	streak int // how many rows have finished since the last exit
	misses int // how many tries in a row have exited
	rest   int // how many rows are to be interpreted before the next try

	rows, interpreted int
	lastExit          *Obstacle

	runs    int // how many runs have begun with many misses
	retryAt int // the value of runs at which the function is compiled again
}

func newHistory() history { return history{streak: blockRows, retryAt: 4} }

func (h *history) tryAgain() { h.misses, h.rest = 0, 0 }

// beginRun reports whether rows have been exiting for so long that the function is worth compiling again.
func (h *history) beginRun() (compileAgain bool) {
	if h.rows > recalledRows {
		h.rows, h.interpreted = h.rows/2, h.interpreted/2
	}
	if h.misses >= patience {
		h.runs++
	}
	if compileAgain = h.runs == h.retryAt; compileAgain {
		h.retryAt *= 4
	}
	return compileAgain
}

func (h *history) compiled(rows int) {
	if rows > 0 {
		h.rows, h.streak, h.misses = h.rows+rows, min(h.streak+rows, blockRows), 0
	}
}

// exited notes an exit. Its row goes to the interpreter, and past the patience each miss doubles the rows that do.
func (h *history) exited(at *Obstacle) {
	h.lastExit, h.streak, h.misses = at, 0, h.misses+1
	h.rest = min(1<<min(max(h.misses-patience, 0), 16), longestRest)
}

func (h *history) isResting() bool { return h.rest > 0 }

// interpret returns how many of the waiting rows the interpreter is to take now.
func (h *history) interpret(waiting int) int {
	n := min(h.rest, waiting)
	h.rest, h.rows, h.interpreted = h.rest-n, h.rows+n, h.interpreted+n
	return n
}

// blockRows returns the size of a block that is likely to have no exit.
func (h *history) blockRows() int { return h.streak }

func (h *history) isMostlyInterpreted() bool { return 2*h.interpreted > h.rows }
