package space

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
)

// A copier copies the values of some components from a world into a structure that can be searched.
type copier interface {
	// copyAll starts afresh with the entities of a query.
	copyAll(world *ecs.World, all *ecs.Query)
	// copyOne adds or replaces an entity, if it is alive and has the components.
	copyOne(e ecs.Entity)
	// flush makes searches see the calls of copyOne.
	flush()
}

// A follower tells a copier what has changed. It has everything copied once in each step of a tick that searches.
// When a step runs several commands or handlers, only what has changed is copied between them.
type follower struct {
	world      *ecs.World
	copier     copier
	components []*ecs.Component
	all        *ecs.Query
	copied     bool // everything has been copied in this step

	// These fields record what has happened since the last search.
	edits      ecs.EditLog
	newRun     bool
	unreported bool // values may have been written that edits does not list

	// The watcher finds the writes that edits does not list. inStep is set once compare has brought the watcher
	// in line with the copy. From then on, the two differ only for the entities in unwatched.
	watcher   *ecs.Watcher
	inStep    bool
	unwatched []ecs.Entity
}

func (f *follower) init(world *ecs.World, c copier, components ...*ecs.Component) {
	*f = follower{world: world, copier: c, components: components, all: world.Query(ecs.Filter{With: components})}
}

func (f *follower) expire() {
	if f.copied {
		f.copied, f.inStep = false, false
		for _, c := range f.components {
			f.world.StopLogging(c, &f.edits)
		}
	}
}

func (f *follower) endRun(reportedWrites bool) {
	f.newRun, f.unreported = true, f.unreported || !reportedWrites
}

func (f *follower) catchUp() {
	if f.copied && !f.newRun && len(f.edits.Gained) == 0 {
		return
	}
	switch {
	case !f.copied:
		f.copyAll()
	case f.unreported:
		f.compare()
	case f.newRun:
		f.edits.Written = f.update(f.edits.Written)
	}
	f.edits.Gained = f.update(f.edits.Gained)
	f.newRun, f.unreported = false, false
	f.copier.flush()
}

func (f *follower) copyAll() {
	f.expire()
	f.copier.copyAll(f.world, f.all)
	f.copied = true
	f.edits = ecs.EditLog{Gained: scratch.Reset(f.edits.Gained), Written: scratch.Reset(f.edits.Written)}
	for _, c := range f.components {
		f.world.LogEdits(c, &f.edits)
	}
}

// compare checks every value for a change, which is many times quicker than building a grid again.
func (f *follower) compare() {
	if f.watcher == nil {
		f.watcher = f.world.NewWatcher(ecs.WatchConfig{Filter: ecs.Filter{With: f.components}, Values: f.components})
	}
	f.watcher.Look((*changeCopier)(f))
	if f.inStep {
		for _, e := range f.unwatched {
			// An undone spawn has displaced the entity that had its index before, and that has it again.
			f.copier.copyOne(f.world.EntityAt(e.Index()))
		}
	} else {
		f.copyAll()
	}
	f.inStep, f.unwatched, f.edits.Written = true, f.unwatched[:0], f.edits.Written[:0]
}

// update copies the current values of some entities. It returns entities[:0] for reuse.
func (f *follower) update(entities []ecs.Entity) []ecs.Entity {
	for _, e := range entities {
		f.copier.copyOne(e)
	}
	if f.inStep {
		f.unwatched = append(f.unwatched, entities...)
	}
	return entities[:0]
}

// A changeCopier is a follower as the ecs.Visitor of its watcher. Removals need no copy, because a search checks
// that what it finds is still there.
type changeCopier follower

func (*changeCopier) Removed(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table) {}

func (c *changeCopier) Added(e ecs.Entity, _ *ecs.Component, _ ecs.Record, _ *ecs.Table) {
	if c.inStep {
		c.copier.copyOne(e)
	}
}

func (c *changeCopier) Changed(b ecs.Block) {
	if c.inStep {
		for row := range b.Rows() {
			c.copier.copyOne(b.Table.Entities()[row])
		}
	}
}
