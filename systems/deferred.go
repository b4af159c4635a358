package systems

// Handlers run in at most maxRounds rounds in a tick. The changes made in the last round are deferred to the
// next tick, and so are the changes that a save finds between two ticks. Deferred changes are saved as a count,
// and for each change:
//
//	the component's name, the kind of change, and the entity
//	the store, and the components' names, of its table
//	the old and the new value, as maps of fields or nil

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// A deferredChange refers to components and stores by name, because a reload or a restore may replace them.
type deferredChange struct {
	component  string
	kind       ecs.ChangeKind
	entity     ecs.Entity
	store      string
	components []string
	old, now   ecs.Fields
}

// settleChanges defers the changes that the trackers hold, so that a saved state includes them.
// Restore calls it too. Otherwise a restored room that is saved at once would differ from its
// replay, which is not saved.
func (s *Simulation) settleChanges() {
	if s.now.Number > 0 { // Before the first tick, every entity counts as added anyway.
		s.deferChanges()
	}
}

func (s *Simulation) deferChanges() {
	for _, o := range s.linked.tracked {
		for _, change := range o.tracker.Changes() {
			d := deferredChange{component: o.component.Name(), kind: change.Kind, entity: change.Entity, store: change.Table.Store().Name()}
			for _, c := range change.Table.Components() {
				d.components = append(d.components, c.Name())
			}
			if change.Old.Valid() {
				d.old = fieldsOf(change.Old)
			}
			if change.New.Valid() {
				d.now = fieldsOf(change.New)
			}
			s.deferred = append(s.deferred, d)
		}
	}
}

// dispatchDeferred runs the handlers of the deferred changes, which come before any newer changes.
func (s *Simulation) dispatchDeferred() {
	if len(s.deferred) > 0 {
		s.beginStep()
	}
	for _, d := range s.deferred {
		for _, o := range s.linked.tracked {
			if o.component.Name() == d.component {
				s.dispatchChange(o, d.change(o.component), d.matches)
			}
		}
	}
	s.deferred = nil
}

func (d *deferredChange) change(c *ecs.Component) ecs.Change {
	record := func(fields ecs.Fields) ecs.Record {
		record := c.Schema().New()
		for _, f := range c.Schema().Fields() {
			_ = record.Set(f, fields[f.Name]) // A field that is new, or has another type, keeps its default.
		}
		return record
	}
	change := ecs.Change{Kind: d.kind, Entity: d.entity}
	if d.kind != ecs.Added {
		change.Old = record(d.old)
	}
	if d.kind != ecs.Removed {
		change.New = record(d.now)
	}
	return change
}

func (d *deferredChange) matches(filter ecs.Filter) bool {
	has := func(c *ecs.Component) bool { return slices.Contains(d.components, c.Name()) }
	lacks := func(c *ecs.Component) bool { return !has(c) }
	return (filter.Store == nil || filter.Store.Name() == d.store) && !slices.ContainsFunc(filter.With, lacks) && !slices.ContainsFunc(filter.Without, has)
}

func appendDeferred(dst []byte, changes []deferredChange) []byte {
	dst = pack.AppendUint(dst, len(changes))
	for _, d := range changes {
		dst = pack.AppendUint(pack.AppendUint(pack.AppendText(dst, d.component), d.kind), d.entity)
		dst = pack.AppendTexts(pack.AppendText(dst, d.store), d.components)
		dst = appendPayload(appendPayload(dst, d.old), d.now)
	}
	return dst
}

func readDeferred(in *pack.Reader) (changes []deferredChange) {
	for range in.Items {
		d := deferredChange{component: in.Text(), kind: ecs.ChangeKind(in.UpTo(int(ecs.Removed), "a kind of change")), entity: ecs.Entity(in.Uint()), store: in.Text()}
		d.components = in.Texts()
		d.old, d.now = payload.ReadFields(in), payload.ReadFields(in)
		changes = append(changes, d)
	}
	return changes
}
