package systems

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
)

// Stage is a part of the schedule.
type Stage int8

// These are the stages, in the order in which they run.
const (
	Pre Stage = iota - 1
	Update
	Post
)

var stageNames = []string{"pre", "update", "post"}

// String returns "pre", "update" or "post".
func (s Stage) String() string {
	if s < Pre || s > Post {
		return fmt.Sprint(int8(s))
	}
	return stageNames[s-Pre]
}

// ParseStage is the reverse of Stage.String.
func ParseStage(name string) (Stage, error) {
	if i := slices.Index(stageNames, strings.ToLower(name)); i >= 0 {
		return Pre + Stage(i), nil
	}
	return Update, fmt.Errorf("unknown stage %q%s; use pre, update or post", name, suggest.Hint(name, stageNames))
}

// System is a rule that runs on every tick. Within a stage, systems run as Before
// and After say, and otherwise as they were declared.
type System struct {
	Name          string
	Run           func(*Tick) error
	Stage         Stage    // default Update
	Before, After []string // names of other systems
	Every         int      // run only on the ticks that are a multiple of this
	// Reads and Writes, if either is set, promise that the system uses only the listed components, and changes
	// only those in Writes. The system may then run in parallel with its neighbours in the schedule, so these
	// systems must not share a variable that any of them sets. Such a system always runs in a frozen world,
	// where a call that would change more than the values of components fails with ecs.ErrFrozen.
	Reads, Writes []*ecs.Component
	// Describe, unless nil, returns how the system runs, such as "compiled", for the check and bench commands to show.
	Describe func() string
	Source   string // where it is declared, such as "game.lua:12", for messages

	// exceedsAccess, unless nil, reports whether a built-in system now uses more than Reads and Writes, and so runs alone.
	exceedsAccess func() bool
	// idle, unless nil, reports whether a built-in system without Reads or Writes has nothing to do, and is skipped.
	idle func() bool
}

// Func returns a system of the stage Update that runs on every tick.
func Func(name string, run func(*Tick) error) System { return System{Name: name, Run: run} }

type scheduledSystem struct {
	System
	guard guard
	tick  Tick // what Run gets: a copy, so that Run cannot disturb the clock

	// These are for a system with Reads or Writes.
	outcome       error
	isRunning     atomic.Bool
	took, average time.Duration // the time of this tick's run, and the moving average
}

func newScheduled(s System) *scheduledSystem {
	return &scheduledSystem{System: s, guard: guard{name: fmt.Sprintf("system %q", s.Name)}}
}

// errorf returns an error about the system's declaration.
func (s *System) errorf(format string, args ...any) error {
	return at(s.Source, fmt.Errorf("system %q %w", s.Name, fmt.Errorf(format, args...)))
}

// at prefixes an error with the source location of a declaration, if that is known.
func at(source string, err error) error {
	if source == "" {
		return err
	}
	return fmt.Errorf("%s: %w", source, err)
}

// AddSystem declares a system. The names in Before and After are checked at Start.
func (r *Rules) AddSystem(s System) error {
	if err := checkNotFrozen(r.owner, "add a rule"); err != nil {
		return err
	}
	switch {
	case s.Name == "":
		return errors.New("a system needs a name")
	case s.Run == nil:
		return s.errorf("has nothing to run")
	case s.Every < 0:
		return s.errorf("cannot run every %d ticks", s.Every)
	case s.Stage < Pre || s.Stage > Post:
		return s.errorf("has the unknown stage %v", s.Stage)
	case s.uses(nil):
		return s.errorf("has a nil component in Reads or Writes")
	case slices.ContainsFunc(r.systems, func(other *scheduledSystem) bool { return other.Name == s.Name }):
		return s.errorf("is declared twice")
	}
	s.Reads, s.Writes = slices.Clone(s.Reads), slices.Clone(s.Writes)
	scheduled := newScheduled(s)
	scheduled.guard.predicted = r.predicting
	r.systems = append(r.systems, scheduled)
	r.revision++
	return nil
}

// Systems returns the schedule of a started simulation, in the order in which it runs.
func (s *Simulation) Systems() []System {
	systems := make([]System, len(s.linked.schedule))
	for i, entry := range s.linked.schedule {
		systems[i] = entry.System
	}
	return systems
}
