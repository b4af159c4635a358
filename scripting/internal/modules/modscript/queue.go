package modscript

import lua "github.com/yuin/gopher-lua"

// These limit the number of jobs, and the bytes of their data, in each of a script's two queues: the queue of
// calls and the queue of received tables.
const (
	maxWaiting       = 1024
	maxWaitingWeight = 1 << 20
)

// A queue holds jobs that wait for the script's next round.
type queue struct {
	items  []queuedJob
	weight int
}

type queuedJob struct {
	run    job
	held   []lua.LValue // the Lua values that the job keeps alive
	weight int          // about how many bytes of Go's heap the job's data takes
}

func (q *queue) hasRoom(weight int) bool {
	return len(q.items) < maxWaiting && q.weight+weight <= maxWaitingWeight
}

func (q *queue) push(j queuedJob) { q.items, q.weight = append(q.items, j), q.weight+j.weight }

// runNext removes the oldest job and runs it.
func (q *queue) runNext(L *lua.LState) {
	j := q.items[0]
	q.items[0] = queuedJob{}
	q.items, q.weight = q.items[1:], q.weight-j.weight
	j.run(L)
}
