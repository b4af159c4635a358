package systems

// When a tick runs out of rounds, the changes of its last round are kept for the next
// tick, as are those that a save finds between two ticks. They are saved as a count,
// and for each
//
//	the component's name, the kind of change, and the entity
//	the store, and the components' names, of its table
//	the old and the new value, as plain maps or nil

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// An unheardChange has names for all that a reload or a restore may replace.
type unheardChange struct {
	component  string
	kind       ecs.ChangeKind
	entity     ecs.Entity
	store      string
	components []string
	old, now   ecs.Fields
}

// settleChanges leaves the trackers with nothing that a state would lack. Restore does
// so too, or a room that is saved at once would differ from its replay, which is not.
func (r *Room) settleChanges() {
	if r.now.Number > 0 { // before that, everything is news
		r.keepUnheard()
	}
}

func (r *Room) keepUnheard() {
	for _, o := range r.linked.observed {
		for _, change := range o.tracker.Changes() {
			u := unheardChange{component: o.component.Name(), kind: change.Kind, entity: change.Entity, store: change.Table.Store().Name()}
			for _, c := range change.Table.Components() {
				u.components = append(u.components, c.Name())
			}
			if change.Old.Valid() {
				u.old = fieldsOf(change.Old)
			}
			if change.New.Valid() {
				u.now = fieldsOf(change.New)
			}
			r.unheard = append(r.unheard, u)
		}
	}
}

// tellUnheard comes before the changes that have happened since.
func (r *Room) tellUnheard() {
	for _, u := range r.unheard {
		for _, o := range r.linked.observed {
			if o.component.Name() == u.component {
				r.tellChange(o, u.change(o.component), u.matches)
			}
		}
	}
	r.unheard = nil
}

func (u *unheardChange) change(c *ecs.Component) ecs.Change {
	record := func(fields ecs.Fields) ecs.Record {
		record := c.Schema().New()
		for _, f := range c.Schema().Fields() {
			_ = record.Set(f, fields[f.Name]) // a field that is new, or has changed, keeps its default
		}
		return record
	}
	change := ecs.Change{Kind: u.kind, Entity: u.entity}
	if u.kind != ecs.Added {
		change.Old = record(u.old)
	}
	if u.kind != ecs.Removed {
		change.New = record(u.now)
	}
	return change
}

func (u *unheardChange) matches(filter ecs.Filter) bool {
	has := func(c *ecs.Component) bool { return slices.Contains(u.components, c.Name()) }
	lacks := func(c *ecs.Component) bool { return !has(c) }
	return (filter.Store == nil || filter.Store.Name() == u.store) && !slices.ContainsFunc(filter.With, lacks) && !slices.ContainsFunc(filter.Without, has)
}

func (r *Room) appendUnheard(dst []byte) []byte {
	dst = pack.AppendUint(dst, len(r.unheard))
	for _, u := range r.unheard {
		dst = pack.AppendUint(pack.AppendUint(pack.AppendText(dst, u.component), u.kind), u.entity)
		dst = pack.AppendUint(pack.AppendText(dst, u.store), len(u.components))
		for _, name := range u.components {
			dst = pack.AppendText(dst, name)
		}
		dst = appendPlain(appendPlain(dst, u.old), u.now)
	}
	return dst
}

func (r *Room) readUnheard(in *pack.Reader) {
	for range in.Items {
		u := unheardChange{component: in.Text(), kind: ecs.ChangeKind(in.UpTo(int(ecs.Removed), "a kind of change")), entity: ecs.Entity(in.Uint()), store: in.Text()}
		for range in.Items {
			u.components = append(u.components, in.Text())
		}
		u.old, u.now = readFields(in), readFields(in)
		r.unheard = append(r.unheard, u)
	}
}
