package parallel

import (
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit/race"
)

type jobFunc func(part, thread int)

func (f jobFunc) Do(part, thread int) { f(part, thread) }

func TestEveryPartRunsOnceAndNoThreadIsShared(t *testing.T) {
	var team Team
	for _, threads := range []int{1, 2, 5} {
		runs, busy := make([]int, 1000), make([]atomic.Bool, threads)
		team.Run(jobFunc(func(part, thread int) {
			if busy[thread].Swap(true) {
				t.Errorf("thread %d runs two parts at once", thread)
			}
			runs[part]++
			busy[thread].Store(false)
		}), len(runs), threads)
		if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("on %d threads, parts ran from %d to %d times", threads, slices.Min(runs), slices.Max(runs))
		}
	}
}

func TestPartsRunAtTheSameTime(t *testing.T) {
	var meeting sync.WaitGroup
	meeting.Add(3)
	threads := make([]int, 3)
	new(Team).Run(jobFunc(func(part, thread int) {
		meeting.Done()
		meeting.Wait()
		threads[part] = thread
	}), 3, 3)
	if slices.Sort(threads); !slices.Equal(threads, []int{0, 1, 2}) {
		t.Errorf("the threads were %v", threads)
	}
}

func TestTheFirstPartsPanicReachesTheCallerAfterAllHaveRun(t *testing.T) {
	for _, threads := range []int{1, 4} {
		var ran atomic.Int64
		cause := func() (cause any) {
			defer func() { cause = recover() }()
			new(Team).Run(jobFunc(func(part, _ int) {
				if ran.Add(1); part == 7 {
					panic(io.EOF)
				} else if part > 7 {
					panic("later")
				}
			}), 20, threads)
			return nil
		}()
		if err, _ := cause.(error); !errors.Is(err, io.EOF) || ran.Load() != 20 {
			t.Errorf("on %d threads: %d parts ran, and the panic was %v", threads, ran.Load(), cause)
		}
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	var team Team
	var job Job = jobFunc(func(int, int) {})
	if n := testing.AllocsPerRun(100, func() { team.Run(job, 8, 3) }); n != 0 {
		t.Errorf("a run allocates %v times", n)
	}
}
