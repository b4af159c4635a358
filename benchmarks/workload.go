package benchmarks

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Workload is a named piece of work with a target.
type Workload struct {
	Name        string
	Description string  // one line
	Group       string  // the part of the product, such as "ecs"
	Target      float64 // the most that it should take, in u per entity; 0 if it has none
	Entities    int     // the size at which the target holds

	// Start builds the workload's world at some size.
	Start func(entities int) (*Trial, error)
}

// Trial is a workload that is ready to run. Step and Check are required.
type Trial struct {
	Prepare func() error  // runs before each step, and is not timed
	Step    func() error  // the work that is timed: one tick, or one pass over the entities
	Check   func() error  // says whether the steps so far had the right result
	Report  func(*Result) // adds what only the workload knows, such as bytes

	allCores bool   // the default of Options.Threads; other workloads' targets are for one thread
	stop     func() // frees what the trial holds
}

func (t *Trial) prepare() error {
	if t.Prepare == nil {
		return nil
	}
	return t.Prepare()
}

func (t *Trial) report(r *Result) {
	if t.Report != nil {
		t.Report(r)
	}
}

func (t *Trial) release() {
	if t.stop != nil {
		t.stop()
	}
}

// Workloads returns every workload, group by group.
func Workloads() []Workload {
	return slices.Concat(iterationWorkloads, movementWorkloads, editWorkloads, watchWorkloads, replicationWorkloads, luaWorkloads, collisionWorkloads, rayWorkloads, pathWorkloads)
}

// Find returns the workload with this name.
func Find(name string) (Workload, error) {
	var names []string
	for _, w := range Workloads() {
		if w.Name == name {
			return w, nil
		}
		names = append(names, w.Name)
	}
	return Workload{}, fmt.Errorf("unknown workload %.64q%s", name, suggest.Hint(name, names))
}
