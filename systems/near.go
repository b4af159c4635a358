package systems

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/space/grid"
)

// AppendNear appends the living entities within radius of a point, nearest first. It uses the positions as they
// were at the running rule's first call of AppendNear, and also finds the entities spawned since then. In a
// frozen world it needs Rules.KeepPositions, and counts as reading Position.
func (s *Simulation) AppendNear(dst []ecs.Entity, at components.Position, radius float32) []ecs.Entity {
	if !s.linked.keepPositions {
		mustNotBeFrozen(s.world, "look for what is near without KeepPositions")
	}
	return s.near.appendNear(dst, at, radius)
}

// nearIndex is a spatial index of every Position. The grid is built only in the steps of a tick that search it.
// When a step runs several commands or handlers, only the positions that have changed are updated between them.
type nearIndex struct {
	world     *ecs.World
	positions ecs.Map[components.Position]
	placed    *ecs.Query1[components.Position]

	points grid.Layers
	kept   bool // KeepPositions is in force
	copied bool // the positions have been copied in this step
	built  sync.Once
	hits   []grid.Hit

	// These fields record what has happened since the last search.
	edits      ecs.EditLog
	newRun     bool
	unreported bool // positions may have been written that edits does not list

	// The tracker finds the writes that edits does not list. inStep is set once compare has brought the tracker
	// in line with the points. From then on, the two differ only for the entities in untracked.
	tracker   *ecs.Tracker
	inStep    bool
	untracked []ecs.Entity
}

func newNearIndex(world *ecs.World, builtins *components.Builtins) *nearIndex {
	n := &nearIndex{world: world, positions: builtins.Position, placed: ecs.NewQuery1[components.Position](world)}
	world.BeforeFreeze(func() { // A frozen world's threads may write positions, and must not change the index.
		if n.kept {
			n.catchUp()
		}
	})
	return n
}

// expire marks the copied positions as stale before a system or another step of the tick. If keep is set, as it
// is under KeepPositions, it copies them again at once. Otherwise the next search does.
func (n *nearIndex) expire(keep bool) {
	n.kept, n.copied, n.inStep = keep, false, false
	n.positions.Component().LogEdits(nil)
	if keep {
		n.catchUp()
	}
}

// endRun notes that a rule, or code outside the rules, has finished running. reportedWrites says whether that
// code called NoteWrite for every Position that it wrote.
func (n *nearIndex) endRun(reportedWrites bool) {
	n.newRun, n.unreported = true, n.unreported || !reportedWrites
}

func (n *nearIndex) catchUp() {
	switch {
	case !n.copied:
		n.copyPositions()
	case n.unreported:
		n.compare()
	case n.newRun:
		n.edits.Written = n.update(n.edits.Written)
	}
	n.edits.Gained = n.update(n.edits.Gained)
	n.newRun, n.unreported = false, false
	n.points.Flush()
}

func (n *nearIndex) copyPositions() {
	n.points.Reset()
	for e, p := range n.placed.All() {
		n.points.Base.Add(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
	}
	n.copied, n.built = true, sync.Once{}
	n.edits = ecs.EditLog{Gained: scratch.Reset(n.edits.Gained), Written: scratch.Reset(n.edits.Written)}
	n.positions.Component().LogEdits(&n.edits)
}

// compare checks every position for a change, which is many times quicker than building the grid again.
func (n *nearIndex) compare() {
	if n.tracker == nil {
		n.tracker = n.world.NewTracker(n.positions.Component())
	}
	if changes := n.tracker.Changes(); n.inStep {
		for _, change := range changes {
			n.put(change.Entity)
		}
		for _, e := range n.untracked {
			n.put(e)
		}
	} else {
		n.copyPositions()
	}
	n.inStep, n.untracked, n.edits.Written = true, n.untracked[:0], n.edits.Written[:0]
}

// update copies the current positions of some entities into the index. It returns entities[:0] for reuse.
func (n *nearIndex) update(entities []ecs.Entity) []ecs.Entity {
	for _, e := range entities {
		n.put(e)
	}
	if n.inStep {
		n.untracked = append(n.untracked, entities...)
	}
	return entities[:0]
}

func (n *nearIndex) put(e ecs.Entity) {
	if p := n.positions.Get(e); p != nil {
		n.points.Put(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
	}
}

func (n *nearIndex) appendNear(dst []ecs.Entity, at components.Position, radius float32) []ecs.Entity {
	if n.world.Frozen() { // Other threads may be searching too.
		var few [64]grid.Hit
		return n.appendNearest(dst, n.appendHits(few[:0], at, radius))
	}
	n.catchUp()
	n.hits = n.appendHits(n.hits[:0], at, radius)
	return n.appendNearest(dst, n.hits)
}

func (n *nearIndex) appendHits(dst []grid.Hit, at components.Position, radius float32) []grid.Hit {
	n.built.Do(func() { n.points.Base.Build(0) })
	return n.points.AppendWithin(dst, at.X, at.Y, at.Z, radius)
}

func (n *nearIndex) appendNearest(dst []ecs.Entity, hits []grid.Hit) []ecs.Entity {
	slices.SortFunc(hits, func(a, b grid.Hit) int {
		return cmp.Or(cmp.Compare(a.Distance2, b.Distance2), cmp.Compare(a.Entity, b.Entity))
	})
	for _, hit := range hits {
		if n.positions.Has(hit.Entity) {
			dst = append(dst, hit.Entity)
		}
	}
	return dst
}
