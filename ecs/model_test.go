package ecs_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
)

// An object is the model of an entity. Values are as Record.Get returns them, and
// are replaced but never changed, so copies may share them.
type object struct {
	store, asset string
	values       map[*ecs.Component]ecs.Fields
}

// A trial makes the same random edits to a world and to a map.
type trial struct {
	*testing.T
	random  *rand.Rand
	world   *ecs.World
	objects map[ecs.Entity]object
	assets  map[*ecs.Template]object
	ids     []ecs.Entity // all that were ever given out
	looks   []*look
	looping bool
	queued  []func()
}

func TestTheWorldAgreesWithAMap(t *testing.T) {
	seeds := uint64(12)
	if race.Enabled { // there is no concurrency to find, and it is ten times slower
		seeds = 2
	}
	for seed := range seeds {
		r := newTrial(t, seed)
		for step := range 300 {
			switch r.random.IntN(20) {
			case 0, 1, 2:
				r.editInALoop()
			case 3:
				r.redefine()
			case 4:
				r.defineAsset()
			default:
				r.edit()
			}
			if step == 100 {
				testkit.Must(ecs.Register[Late](r.world))
			}
			r.check()
			if t.Failed() {
				t.Fatalf("seed %d, step %d", seed, step)
			}
		}
	}
}

func newTrial(t *testing.T, seed uint64) *trial {
	w := newWorld()
	r := &trial{T: t, random: rand.New(rand.NewPCG(seed, 0)), world: w, ids: []ecs.Entity{ecs.None},
		objects: map[ecs.Entity]object{}, assets: map[*ecs.Template]object{}}
	pos, all := testkit.Must(ecs.Register[Position](w)), testkit.Must(ecs.Register[Everything](w))
	tag, stats := define(w, "Tag"), define(w, "Stats")
	late := define(w, "Late", ecs.Field{Name: "on", Kind: ecs.Bool, Default: true}, ecs.Field{Name: "count", Kind: ecs.Int})
	testkit.Must(w.Define(testkit.Must(ecs.NewSchema("Twin", declarations(all.Schema())...))))
	r.watch(ecs.WatchConfig{Values: w.Components()})
	r.watch(ecs.WatchConfig{Filter: ecs.Filter{With: []*ecs.Component{pos}, Without: []*ecs.Component{tag}},
		Values: []*ecs.Component{all, stats}, Presence: []*ecs.Component{pos, late}})
	r.watch(ecs.WatchConfig{Filter: ecs.Filter{Store: w.Store("items")}, Values: []*ecs.Component{pos, late}})
	for _, c := range w.Components() {
		r.track(c)
	}
	r.defineAsset()
	return r
}

func declarations(s *ecs.Schema) (fields []ecs.Field) {
	for _, f := range s.Fields() {
		fields = append(fields, ecs.Field{Name: f.Name, Kind: f.Kind, List: f.List, Values: f.Values, Default: f.Default})
	}
	return fields
}

func read(r ecs.Record) ecs.Fields {
	if !r.Valid() {
		return nil
	}
	fields := ecs.Fields{}
	for _, f := range r.Schema().Fields() {
		fields[f.Name] = r.Get(f)
	}
	return fields
}

func (r *trial) equal(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (r *trial) check() {
	r.equal("Len", r.world.Len(), len(r.objects))
	r.equal("entities", sorted(r.world.Query(ecs.Filter{}).AppendEntities(nil)), r.matching(ecs.Filter{}))
	for _, e := range r.ids {
		want, alive := r.objects[e]
		if r.equal("Alive", r.world.Alive(e), alive); !alive || r.Failed() {
			continue
		}
		table, _ := r.world.Locate(e)
		got := object{table.Store().Name(), r.world.AssetOf(e).Name(), map[*ecs.Component]ecs.Fields{}}
		for _, c := range table.Components() {
			got.values[c] = read(r.world.Get(e, c))
		}
		r.equal("object", got, want)
	}
	for _, l := range r.looks {
		if r.random.IntN(8) == 0 {
			l.check(r)
		}
	}
	r.checkIndexes()
}

func (r *trial) checkIndexes() {
	c, target := testkit.Must(r.world.Component(pick(r, "Everything", "Twin"))), pick(r, r.ids[:min(6, len(r.ids))]...)
	var one, many []ecs.Entity
	for _, e := range r.matching(ecs.Filter{With: []*ecs.Component{c}}) {
		fields := r.objects[e].values[c]
		if target != ecs.None && fields["ref"] == target {
			one = append(one, e)
		}
		if target != ecs.None && slices.Contains(fields["refs"].([]ecs.Entity), target) {
			many = append(many, e)
		}
	}
	for field, want := range map[string][]ecs.Entity{"ref": one, "refs": many} {
		if got := testkit.Must(r.world.Index(c, field)).AppendSources(nil, target); !slices.Equal(got, want) {
			r.Errorf("the sources of %d by %s are %v, not %v", target, field, got, want)
		}
	}
}

func (r *trial) matching(f ecs.Filter) (entities []ecs.Entity) {
	for e, o := range r.objects {
		has := func(c *ecs.Component) bool { return o.values[c] != nil }
		lacks := func(c *ecs.Component) bool { return !has(c) }
		if (f.Store == nil || f.Store.Name() == o.store) && !slices.ContainsFunc(f.With, lacks) && !slices.ContainsFunc(f.Without, has) {
			entities = append(entities, e)
		}
	}
	return sorted(entities)
}

func sorted(entities []ecs.Entity) []ecs.Entity { return slices.Sorted(slices.Values(entities)) }

type slot struct {
	entity    ecs.Entity
	component *ecs.Component
}

// A look rebuilds what it watches from reports alone.
type look struct {
	*testing.T
	watch ecs.WatchConfig
	run   func()
	seen  map[slot]ecs.Fields
	told  map[slot]bool
	phase ecs.ChangeKind
}

func (r *trial) newLook(watch ecs.WatchConfig) *look {
	l := &look{T: r.T, watch: watch, seen: map[slot]ecs.Fields{}}
	r.looks = append(r.looks, l)
	return l
}

func (r *trial) watch(watch ecs.WatchConfig) {
	l, watcher := r.newLook(watch), r.world.NewWatcher(watch)
	l.run = func() { watcher.Look(l) }
}

func (r *trial) track(c *ecs.Component) {
	l, tracker := r.newLook(ecs.WatchConfig{Values: []*ecs.Component{c}}), r.world.NewTracker(c)
	l.run = func() {
		for _, change := range tracker.Changes() {
			l.hear(change.Kind, slot{change.Entity, c}, change.Old, change.New)
		}
	}
}

func (l *look) Removed(e ecs.Entity, c *ecs.Component, old ecs.Record, _ *ecs.Table) {
	l.hear(ecs.Removed, slot{e, c}, old, ecs.Record{})
}

func (l *look) Added(e ecs.Entity, c *ecs.Component, now ecs.Record, _ *ecs.Table) {
	l.hear(ecs.Added, slot{e, c}, ecs.Record{}, now)
}

func (l *look) Changed(b ecs.Block) {
	for row := range b.Rows() {
		l.hear(ecs.Changed, slot{b.Table.Entities()[row], b.Component}, b.Old(row), b.Table.Record(b.Component, row))
	}
}

func (l *look) hear(kind ecs.ChangeKind, s slot, old, now ecs.Record) {
	order := []ecs.ChangeKind{ecs.Removed, ecs.Added, ecs.Changed}
	was, had := l.seen[s]
	if l.told[s] || had == (kind == ecs.Added) || slices.Index(order, kind) < slices.Index(order, l.phase) {
		l.Errorf("%s of %d: a report of kind %d is out of place", s.component.Name(), s.entity, kind)
	}
	if !reflect.DeepEqual(read(old), was) || kind == ecs.Changed && reflect.DeepEqual(read(now), was) {
		l.Errorf("%s of %d was %v, but is said to go from %v to %v", s.component.Name(), s.entity, was, read(old), read(now))
	}
	l.told[s], l.phase, l.seen[s] = true, kind, read(now)
	if kind == ecs.Removed {
		delete(l.seen, s)
	} else if slices.Contains(l.watch.Presence, s.component) {
		l.seen[s] = nil
	}
}

func (l *look) check(r *trial) {
	l.told, l.phase = map[slot]bool{}, ecs.Removed
	l.run()
	want := map[slot]ecs.Fields{}
	for _, e := range r.matching(l.watch.Filter) {
		for c, fields := range r.objects[e].values {
			if slices.Contains(l.watch.Values, c) {
				want[slot{e, c}] = fields
			} else if slices.Contains(l.watch.Presence, c) {
				want[slot{e, c}] = nil
			}
		}
	}
	r.equal("what a watcher knows", l.seen, want)
}

// with returns the object after a patch.
func (o object) with(c *ecs.Component, fields ecs.Fields) object {
	merged := read(c.Schema().New())
	maps.Copy(merged, o.values[c])
	maps.Copy(merged, fields)
	o = o.without(c)
	o.values[c] = merged
	return o
}

func (o object) without(c *ecs.Component) object {
	o.values = maps.Clone(o.values)
	delete(o.values, c)
	return o
}
