package replica

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
)

// committed is what the replica knows of the world's present content.
type committed struct {
	shown        *wire.Catalog
	bindings     []binding // by channel
	boundVersion uint64
	private      map[privateFields]bool // those that have been sent
	filled       []filledReference
}

// privateFields names one entity's fields in an owner or team channel.
type privateFields struct {
	entity    ecs.Entity
	component *ecs.Component
	audience  ecs.Audience
}

// rebuild replaces the world's content with that of the feeds.
func (r *Replica) rebuild() error {
	if err := r.adoptCatalog(); err != nil {
		return err
	}
	r.world.Query(ecs.Filter{}).Despawn()
	clear(r.private)
	r.filled, r.closed = nil, nil
	for _, f := range r.feeds {
		f.replay()
	}
	return r.commit()
}

// commit takes the feeds' news into the world. Whatever leaves goes first, because
// an entity can move from one feed to another, and an index to a new entity.
func (r *Replica) commit() error {
	if err := r.bind(); err != nil {
		return err
	}
	r.clearOverlays()
	for _, feeds := range [][]*feed{r.closed, r.feeds} {
		for _, f := range feeds {
			if f.hasNews {
				r.commitLeavers(f)
			}
		}
	}
	for _, f := range r.feeds {
		if !f.hasNews {
			continue
		}
		if err := r.commitEntrants(f); err != nil {
			return fmt.Errorf("%w: %w", wire.ErrMalformed, err)
		}
		for _, g := range f.groups {
			if b := &r.bindings[g.Number]; !g.Overlay {
				r.commitChanges(g, b)
				r.commitJoiners(g, b)
			}
		}
	}
	r.fillOverlays(r.feeds[len(r.feeds)-1])
	return nil
}

func (r *Replica) commitLeavers(f *feed) {
	for _, m := range f.left {
		if !m.guest {
			r.world.Despawn(m.entity)
		}
	}
	for _, g := range f.groups {
		b := &r.bindings[g.Number]
		for _, e := range g.left {
			if g.IsPublic() {
				r.world.Remove(e, b.component)
			} else if !g.Overlay {
				r.withdraw(e, g, b)
			}
		}
	}
}

// withdraw wipes private fields that the player may no longer read.
func (r *Replica) withdraw(e ecs.Entity, g *group, b *binding) {
	delete(r.private, privateFields{e, b.component, g.Audience})
	record := r.world.Get(e, b.component)
	for _, f := range slices.Concat(b.numbers, b.series) {
		if f != nil && record.Valid() {
			_ = record.Set(f, b.blank.Get(f)) // a field's own default always fits it
		}
	}
}

func (r *Replica) commitEntrants(f *feed) error {
	for _, m := range f.roster[len(f.roster)-f.entered:] {
		if m.guest {
			continue
		}
		o := f.origins[m.origin]
		asset, err := r.asset(o.asset)
		if err == nil {
			err = r.world.Store(o.store).SpawnAs(m.entity, asset)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asset returns an empty asset that gives entities their asset's name.
func (r *Replica) asset(name string) (t *ecs.Template, err error) {
	if t = r.assets[name]; t == nil && name != "" {
		t, err = r.world.DefineAsset(name, "")
		r.assets[name] = t
	}
	return t, err
}

func (r *Replica) commitChanges(g *group, b *binding) {
	var moved [ecs.MaxFields]int
	numbers := moved[:0]
	for i := range g.Numbers {
		if n := &g.Numbers[i]; b.numbers[i] != nil && (g.moved[n.Lane] || g.moved[n.Lane+n.Lanes()-1]) {
			numbers = append(numbers, i)
		}
	}
	var buffer [runRows]uint32
	for slots := g.changed; len(slots) > 0; {
		table, rows := r.locateRun(&buffer, g.entities, slots)
		if table != nil && table.Has(b.component) {
			for _, i := range numbers {
				g.Numbers[i].StoreRows(table, b.component, b.numbers[i], rows, g.lanes, slots)
			}
		}
		slots = slots[len(rows):]
	}
	for i, slots := range g.edited {
		for _, slot := range slots {
			if record := r.world.Get(g.entities[slot], b.component); record.Valid() && b.series[i] != nil {
				g.Series[i].Store(record, b.series[i], &g.series[i][slot])
			}
		}
	}
}

// runRows is few enough that a run's rows stay in the cache from field to field.
const runRows = 256

// locateRun returns the table of the first slot's entity, or nil if it is not
// alive, and the rows of the leading slots that have the same.
func (r *Replica) locateRun(rows *[runRows]uint32, entities []ecs.Entity, slots []uint32) (*ecs.Table, []uint32) {
	world, slots := r.world, slots[:min(len(slots), runRows)]
	first, _ := world.Locate(entities[slots[0]])
	for i, slot := range slots {
		table, row := world.Locate(entities[slot])
		if table != first {
			return first, rows[:i]
		}
		rows[i] = uint32(row)
	}
	return first, rows[:len(slots)]
}

func (r *Replica) commitJoiners(g *group, b *binding) {
	for slot := len(g.entities) - g.joined; slot < len(g.entities); slot++ {
		e := g.entities[slot]
		if r.world.Add(e, b.add...) != nil {
			continue // no feed has spawned it
		}
		if !g.IsPublic() {
			r.private[privateFields{e, b.component, g.Audience}] = true
		}
		record := r.world.Get(e, b.component)
		for i, f := range b.numbers {
			if f != nil {
				g.Numbers[i].Store(record, f, g.lanes, uint32(slot))
			}
		}
		for i, f := range b.series {
			if f != nil {
				g.Series[i].Store(record, f, &g.series[i][slot])
			}
		}
	}
}
