// Package parallel spreads the parts of one job over the cores.
//
// A job must give the same result however its parts are divided among threads, and in whatever
// order they run. That keeps a world independent of the machine that it runs on.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// MaxThreads bounds the thread numbers that a job sees.
const MaxThreads = 64

// Job is work in parts that do not depend on each other.
type Job interface {
	// Do runs one part. No two parts run on one thread at the same time, so the thread's
	// number can pick scratch space. The caller of Run is thread 0.
	Do(part, thread int)
}

// Team runs one job at a time on several threads. The zero value is ready, and must not be
// copied once used. A Team keeps no goroutine between jobs, and allocates nothing after its
// first job.
type Team struct {
	job     Job
	parts   int
	leader  Goroutine    // the goroutine for which the helpers work
	taken   atomic.Int64 // how many parts have been started
	threads atomic.Int64 // how many threads have started
	helping sync.WaitGroup
	help    func() // made once, since a method value allocates

	mutex  sync.Mutex
	failed *Panic
}

// Panic is the value that Run panics with if a part has panicked.
type Panic struct {
	Cause any
	Stack []byte
	part  int
}

func (p *Panic) Error() string { return fmt.Sprint(p.Cause) }

// Unwrap returns the cause, if that is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Cause.(error)
	return err
}

// Threads returns how many threads are worth using for a job with this many parts, up to
// GOMAXPROCS.
func Threads(parts int) int {
	if parts <= 1 {
		return 1
	}
	return min(parts, runtime.GOMAXPROCS(0), MaxThreads)
}

// Run runs every part of a job on at most the given number of threads, and waits for them.
// Waking a thread takes about 50 µs, so a job that does not take much longer should ask for
// one thread.
//
// A panic ends only its own part. Run then panics with the Panic of the first such part.
func (t *Team) Run(job Job, parts, threads int) {
	if t.help == nil {
		t.help = func() {
			defer t.helping.Done()
			t.workFor(t.leader)
		}
	}
	t.job, t.parts = job, parts
	t.taken.Store(0)
	t.threads.Store(0)
	if threads > 1 {
		t.leader = Leader()
	}
	for range threads - 1 {
		t.helping.Add(1)
		go t.help()
	}
	t.work(0)
	t.helping.Wait()
	failed := t.failed
	if t.job, t.failed = nil, nil; failed != nil {
		panic(failed)
	}
}

func (t *Team) work(thread int) {
	for part := int(t.taken.Add(1)) - 1; part < t.parts; part = int(t.taken.Add(1)) - 1 {
		t.do(part, thread)
	}
}

func (t *Team) do(part, thread int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.fail(&Panic{cause, debug.Stack(), part})
		}
	}()
	t.job.Do(part, thread)
}

func (t *Team) fail(p *Panic) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.failed == nil || p.part < t.failed.part {
		t.failed = p
	}
}
