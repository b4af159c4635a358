package parallel_test

import (
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/parallel"
)

// meeting is a job whose parts wait for each other, so that each has a goroutine of its own.
type meeting struct {
	all             sync.WaitGroup
	selves, leaders [3]parallel.Goroutine
}

func (m *meeting) Do(part, _ int) {
	m.selves[part], m.leaders[part] = parallel.Self(), parallel.Leader()
	m.all.Done()
	m.all.Wait()
}

func TestHelpersAreDistinctAndWorkForTheCallerOfRun(t *testing.T) {
	var m meeting
	m.all.Add(3)
	new(parallel.Team).Run(&m, 3, 3)
	if s := m.selves; s[0] == s[1] || s[1] == s[2] || s[0] == s[2] {
		t.Errorf("the goroutines are %v", s)
	}
	self := parallel.Self()
	if self == 0 || m.leaders != [3]parallel.Goroutine{self, self, self} {
		t.Errorf("goroutine %v leads %v", self, m.leaders)
	}
	stranger := make(chan parallel.Goroutine)
	go func() { stranger <- parallel.Leader() }()
	if <-stranger == self {
		t.Error("a goroutine outside the team works for its leader")
	}
}
