package replica

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A committer writes what the feeds have decoded into a replica's world.
type committer struct {
	*Replica
	assets       map[string]*ecs.Template
	channels     []*delta.Channel
	bindings     []binding // by channel
	boundVersion uint64    // the world's schema version when the bindings were made
	filled       []filledReference
	isStale      bool // The world shows a room that the player has left.
}

// rebuild replaces the world's content with that of the feeds.
func (w *committer) rebuild(catalog *wire.Catalog, channels []*delta.Channel, feeds []*feed) error {
	if w.isStale {
		w.world.Query(ecs.Filter{}).Despawn()
		w.publish(w.tick, w.epoch)
		w.isStale = false
	}
	if err := w.adoptCatalog(catalog, channels); err != nil {
		return err
	}
	w.world.Query(ecs.Filter{}).Despawn()
	clear(w.private)
	w.filled = nil
	for _, f := range feeds {
		f.replay()
	}
	return w.commit(nil, feeds)
}

// publish records which tick the world shows, and runs the handlers.
func (w *committer) publish(tick, epoch uint64) {
	w.tick, w.epoch = tick, epoch
	w.maps.Adopt()
	for _, index := range w.indexes {
		index.Expire(false)
	}
	for _, l := range w.listeners {
		for _, change := range l.tracker.Changes() {
			l.handler(change)
		}
	}
}

// commit applies the last frame's changes to the world. Removals go first, because an entity can
// move from one feed to another, and an index can pass to a new entity.
func (w *committer) commit(closed, open []*feed) error {
	if err := w.bind(); err != nil {
		return err
	}
	w.clearOverlays()
	for _, feeds := range [][]*feed{closed, open} {
		for _, f := range feeds {
			if f.hasChanges {
				w.commitLeavers(f)
			}
		}
	}
	for _, f := range open {
		if !f.hasChanges {
			continue
		}
		if err := w.commitEntrants(f); err != nil {
			return fmt.Errorf("%w: %w", wire.ErrMalformed, err)
		}
		for _, g := range f.groups {
			if b := &w.bindings[g.Number]; !g.Overlay && g.ExactOf == nil {
				w.commitChanges(g, b)
				w.commitJoiners(g, b)
			}
		}
	}
	w.commitExact(open)
	w.fillOverlays(open[len(open)-1])
	return nil
}

func (w *committer) commitLeavers(f *feed) {
	for _, m := range f.left {
		if !m.guest {
			w.world.Despawn(m.entity)
		}
	}
	for _, g := range f.groups {
		b := &w.bindings[g.Number]
		for _, e := range g.left {
			if g.IsPublic() {
				w.world.Remove(e, b.component)
			} else if !g.Overlay && g.ExactOf == nil {
				w.withdraw(e, g, b)
			}
		}
	}
}

// withdraw wipes private fields that the player may no longer read.
func (w *committer) withdraw(e ecs.Entity, g *group, b *binding) {
	delete(w.private, privateFields{e, b.component, g.Audience})
	record := w.world.Get(e, b.component)
	for _, f := range slices.Concat(b.numbers, b.series) {
		if f != nil && record.Valid() {
			_ = record.Set(f, b.blank.Get(f)) // A field's own default always fits the field.
		}
	}
}

func (w *committer) commitEntrants(f *feed) error {
	for _, m := range f.roster[len(f.roster)-f.entered:] {
		if m.guest {
			continue
		}
		o := f.origins[m.origin]
		asset, err := w.asset(o.asset)
		if err == nil {
			err = w.world.Store(o.store).SpawnAs(m.entity, asset)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asset returns the asset with this name, and defines it without components if it is new. Such an asset only
// lets the program ask which asset an entity comes from.
func (w *committer) asset(name string) (t *ecs.Template, err error) {
	if t = w.assets[name]; t == nil && name != "" {
		t, err = w.world.DefineAsset(name, "")
		w.assets[name] = t
	}
	return t, err
}

func (w *committer) commitChanges(g *group, b *binding) {
	var moved [ecs.MaxFields]int
	numbers := moved[:0]
	for i := range g.Numbers {
		if n := &g.Numbers[i]; b.numbers[i] != nil && (g.moved[n.Lane] || g.moved[n.Lane+n.Lanes()-1]) {
			numbers = append(numbers, i)
		}
	}
	var buffer [runRows]uint32
	for slots := g.changed; len(slots) > 0; {
		table, rows := w.locateRun(&buffer, g.entities, slots)
		if table != nil && table.Has(b.component) {
			for _, i := range numbers {
				g.Numbers[i].StoreRows(table, b.component, b.numbers[i], rows, g.lanes, slots)
			}
		}
		slots = slots[len(rows):]
	}
	if b.component.LogsWrites() {
		for _, slot := range slices.Concat(g.changed, slices.Concat(g.edited...)) {
			b.component.NoteWrite(g.entities[slot])
		}
	}
	for i, slots := range g.edited {
		for _, slot := range slots {
			if record := w.world.Get(g.entities[slot], b.component); record.Valid() && b.series[i] != nil {
				g.Series[i].Store(record, b.series[i], &g.series[i][slot])
			}
		}
	}
}

// runRows is the length of a run of rows. It is small enough that the rows stay in the cache while
// one field after another is written.
const runRows = 256

// locateRun returns the table of the first slot's entity, or nil if that entity is not alive. It
// also returns the rows of the leading slots whose entities are in the same table.
func (w *committer) locateRun(rows *[runRows]uint32, entities []ecs.Entity, slots []uint32) (*ecs.Table, []uint32) {
	world, slots := w.world, slots[:min(len(slots), runRows)]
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

func (w *committer) commitJoiners(g *group, b *binding) {
	for slot := len(g.entities) - g.joined; slot < len(g.entities); slot++ {
		e := g.entities[slot]
		if w.world.Add(e, b.add...) != nil {
			continue // No feed has spawned the entity.
		}
		if !g.IsPublic() {
			w.private[privateFields{e, b.component, g.Audience}] = true
		}
		w.store(g, slot)
	}
}

// store writes all fields of one slot of a group.
func (w *committer) store(g *group, slot int) {
	b := &w.bindings[g.Number]
	record := w.world.Get(g.entities[slot], b.component)
	if !record.Valid() {
		return
	}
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
