package vm

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// Task is a run that is suspended when its budget is used up, wherever it is, and
// goes on from there with the next budget. While it is suspended, the state can do
// other runs and tasks.
type Task struct {
	state  *State
	body   func(L *lua.LState)
	worker *worker // from the first resume to the end
	done   bool
	err    error
}

// A worker is a goroutine with a Lua stack. Tasks reuse it, one after another.
type worker struct {
	*thread
	task *Task // nil while idle

	// These are swapped with the state's meter and current thread while the task runs.
	meter   meter
	current *lua.LState

	next  func() (struct{}, bool)
	yield func(struct{}) bool
	stop  func()
}

// Start returns a task that has not yet begun to call body. Body is as for
// [State.Run], and must use only the L that it is given.
func (s *State) Start(body func(L *lua.LState)) *Task { return &Task{state: s, body: body} }

// Resume runs the task for up to budget more instructions, less any debt from a charge that earlier budgets did not
// cover. Once the task is done, every further Resume returns the same results; the error is an [*Error]. A task
// must not resume itself.
func (t *Task) Resume(budget int64) (done bool, err error) {
	s := t.state
	if s.L.IsClosed() {
		t.Cancel()
	}
	if t.done {
		return true, t.err
	}
	if t.worker == nil {
		t.worker = s.idleWorker()
		t.worker.task, t.worker.meter = t, meter{worker: t.worker}
	}
	w := t.worker
	if w.meter.left += budget; w.meter.left >= 0 {
		w.proceed()
	}
	s.used = budget - max(w.meter.left, w.meter.unspent, 0)
	return t.done, t.err
}

// Cancel ends a task that is not done with [ErrCanceled]. No more Lua runs, and
// bindings unwind as for any error. A task must not cancel itself.
func (t *Task) Cancel() {
	if t.done {
		return
	}
	if w := t.worker; w != nil {
		w.meter = canceledMeter()
		w.proceed()
		return
	}
	t.done, t.err = true, canceledMeter().fatal
}

func canceledMeter() meter {
	return meter{left: -1, fatal: &Error{Message: ErrCanceled.Error(), cause: ErrCanceled}}
}

func (s *State) idleWorker() *worker {
	for _, w := range s.workers {
		if w.task == nil {
			return w
		}
	}
	w := &worker{thread: s.newThread(s.config.CallDepth)}
	w.current = w.l
	w.next, w.stop = iter.Pull(w.serve)
	s.workers = append(s.workers, w)
	return w
}

func (w *worker) serve(yield func(struct{}) bool) {
	for w.yield = yield; ; {
		t := w.task
		t.err = w.state.enter(w.l, t.body)
		t.done, t.body, t.worker, w.task = true, nil, nil, nil
		if !yield(struct{}{}) {
			return
		}
	}
}

// proceed runs the worker's task, with the worker's meter and thread swapped into the state, until the task is
// suspended or ends.
func (w *worker) proceed() {
	w.swap()
	defer w.swap()
	w.next()
}

func (w *worker) swap() {
	w.state.meter, w.meter = w.meter, w.state.meter
	w.G.CurrentThread, w.current = w.current, w.G.CurrentThread
}

// park suspends the task and returns to Resume. Inside a coroutine it parks the coroutine's goroutine,
// which the worker's goroutine is already waiting for.
func (w *worker) park() { w.yield(struct{}{}) }

func (w *worker) close() {
	if w.task != nil {
		w.task.Cancel()
	}
	w.stop()
}
