package benchmarks

import (
	"fmt"
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
)

var watchWorkloads = []Workload{
	{"watch-rest", "look for changes in a column that has none", ecsGroup, 0.25, ecsEntities, watching(false)},
	{"watch-all", "look for changes in a column whose every row has changed", ecsGroup, 1.5, ecsEntities, watching(true)},
}

// tally counts what a watcher reports.
type tally struct{ removed, added, changed int }

func (t *tally) Removed(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table) { t.removed++ }
func (t *tally) Added(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table)   { t.added++ }
func (t *tally) Changed(b ecs.Block)                                        { t.changed += bits.OnesCount64(b.Changed) }

func watching(moving bool) func(int) (*Trial, error) {
	return withMovers(func(m *movers) (*Trial, error) {
		moveTables(m.query, 0) // A watcher would skip a column that no code has held.
		watcher := m.world.NewWatcher(ecs.WatchConfig{Values: []*ecs.Component{m.positions.Component()}})
		got, want := tally{}, tally{added: len(m.entities)}
		watcher.Look(&got)
		return &Trial{
			Prepare: func() error {
				if moving {
					moveTables(m.query, delta)
					want.changed += len(m.entities)
				}
				return nil
			},
			Step: func() error {
				watcher.Look(&got)
				return nil
			},
			Check: func() error {
				if got != want {
					return fmt.Errorf("the watcher reported %+v, not %+v", got, want)
				}
				return nil
			},
		}, nil
	})
}
