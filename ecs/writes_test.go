package ecs_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type (
	dial   struct{ N int32 }
	ledger struct{ Items []int32 }
	marker struct{}
)

// A writer changes a world at random, through every kind of accessor.
type writer struct {
	*rand.Rand
	world   *ecs.World
	dials   ecs.Map[dial]
	ledgers ecs.Map[ledger]
	query   *ecs.Query1[dial]

	pointers []*int32 // These are valid until the next spawn, despawn, add or remove.
	items    []*int32 // These stay valid.
}

func newWriter(seed uint64) *writer {
	world := ecs.NewWorld(ecs.Config{})
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1)), world: world, dials: ecs.NewMap[dial](world), ledgers: ecs.NewMap[ledger](world), query: ecs.NewQuery1[dial](world)}
	for i := range 300 {
		if e := testkit.Must(world.Spawn(nil, dial{})); i%30 == 0 {
			testkit.Must(e, world.Add(e, ledger{[]int32{1}}))
		}
	}
	return w
}

func (w *writer) anyOf(c *ecs.Component) ecs.Entity {
	entities := w.world.Query(ecs.Filter{With: []*ecs.Component{c}}).AppendEntities(nil)
	return entities[w.IntN(len(entities))]
}

// keepPointer gets a pointer to the dial of e, or of another entity, and does not use it yet.
func (w *writer) keepPointer(e ecs.Entity) {
	c, f := w.dials.Component(), w.dials.Component().Schema().Fields()[0]
	table, row := w.world.Locate(e)
	var p *int32
	switch w.IntN(9) {
	case 0:
		p = &w.dials.Get(e).N
	case 1:
		p = &w.dials.Column(table)[row].N
	case 2:
		p = &ecs.As[dial](w.world.Get(e, c)).N
	case 3:
		p = ecs.At[int32](table.Record(c, row), f)
	case 4:
		p = ecs.CellsOf[int32](table, c, f).At(row)
	case 5:
		for _, d := range w.query.All() {
			p = &d.N
		}
	case 6:
		for part := range w.query.Tables() {
			p = &part.Columns()[0].N
		}
	case 7:
		w.query.Parallel(func(part ecs.Table1[dial]) { p = &part.Columns()[0].N })
	default:
		w.pointers = nil
		template := testkit.Must(w.world.NewTemplate("", dial{}))
		testkit.Must(e, w.world.SpawnBatch(template, 1, func(b ecs.Batch) { p = &w.dials.Batch(b)[0].N }))
	}
	w.pointers = append(w.pointers, p)
}

// act does one thing. It calls look where a watcher may look in the middle of that.
func (w *writer) act(look func()) {
	c, f := w.dials.Component(), w.dials.Component().Schema().Fields()[0]
	e, holder := w.anyOf(c), w.anyOf(w.ledgers.Component())
	switch table, row := w.world.Locate(e); w.IntN(16) {
	case 0:
		w.keepPointer(e)
	case 1:
		w.items = append(w.items, &w.ledgers.Get(holder).Items[0])
	case 2, 3, 4, 5:
		if kept := slices.Concat(w.pointers, w.items); len(kept) > 0 {
			*kept[w.IntN(len(kept))]++
		}
	case 6, 7:
		w.dials.Peek(e).N++
		c.NoteWrite(e)
	case 8:
		w.dials.PeekColumn(table)[row].N++
		c.NoteWrites(table)
	case 9: // The log forgets the first of these writes.
		w.ledgers.Peek(holder).Items[0]++
		w.ledgers.Component().NoteWrite(holder)
		for other := w.anyOf(w.ledgers.Component()); w.IntN(200) > 0; {
			w.ledgers.Component().NoteWrite(other)
		}
	case 10:
		testkit.Must(e, w.dials.Add(e, dial{w.Int32()}))
	case 11:
		journal := w.world.Journal()
		journal.Begin()
		journal.Writing(e, c, w.world.Peek(e, c), f)
		w.dials.Peek(e).N++
		c.NoteWrite(e)
		look()
		journal.Undo()
	case 12:
		testkit.Must(e, w.world.Add(holder, marker{}))
		w.pointers = nil
	case 13: // The entity may come back to the same row, with another value.
		w.dials.Remove(e)
		testkit.Must(e, w.dials.Add(e, dial{w.Int32()}))
		w.pointers = nil
	case 14:
		if !w.ledgers.Has(e) {
			w.world.Despawn(e)
		}
		testkit.Must(w.world.Spawn(nil, dial{w.Int32()}))
		w.pointers = nil
	}
}

// numberIn returns the one number that a dial or a ledger holds.
func numberIn(r ecs.Record) int32 {
	if items, isList := r.Get(r.Schema().Fields()[0]).([]int32); isList {
		return items[0]
	}
	return ecs.As[dial](r).N
}

// follow returns a function that brings a copy of a component up to date from a tracker, and compares the copy
// with every value in the world.
func follow(t *testing.T, world *ecs.World, c *ecs.Component) func() {
	tracker, seen := world.NewTracker(c), map[ecs.Entity]int32{}
	return func() {
		for _, change := range tracker.Changes() {
			if delete(seen, change.Entity); change.Kind != ecs.Removed {
				seen[change.Entity] = numberIn(change.New)
			}
		}
		want := map[ecs.Entity]int32{}
		for _, e := range world.Query(ecs.Filter{With: []*ecs.Component{c}}).AppendEntities(nil) {
			want[e] = numberIn(world.Peek(e, c))
		}
		if !maps.Equal(seen, want) {
			t.Fatalf("the tracker has missed a write to %s", c.Name())
		}
	}
}

// The runs are many and short, because a column that has been exposed once is always compared.
func TestNoWriteIsMissed(t *testing.T) {
	for seed := range uint64(200) {
		w := newWriter(seed)
		dials, seldom, ledgers := follow(t, w.world, w.dials.Component()), follow(t, w.world, w.dials.Component()), follow(t, w.world, w.ledgers.Component())
		for step := range 30 {
			w.act(dials)
			dials()
			if ledgers(); step%5 == 0 {
				seldom()
			}
		}
	}
}

func TestAColumnThatNobodyMayWriteIsNotCompared(t *testing.T) {
	w := newWriter(1)
	tracker, e := w.world.NewTracker(w.dials.Component()), w.query.First()
	tracker.Changes()
	w.dials.Get(w.anyOf(w.ledgers.Component())) // This exposes the dials of another table.
	w.dials.Peek(e).N++
	if changes := tracker.Changes(); len(changes) > 0 {
		t.Errorf("the tracker compared the column, and found %v", changes)
	}
	ecs.AuditWrites = true
	defer func() {
		if ecs.AuditWrites = false; recover() == nil {
			t.Error("the audit has missed the write")
		}
	}()
	tracker.Changes()
}

func TestAValueThatIsLostOnTheWayBackToItsSchemaIsAChange(t *testing.T) {
	world := ecs.NewWorld(ecs.Config{})
	counted := testkit.Must(ecs.NewSchema("Tally", ecs.Field{Name: "n", Kind: ecs.Int}))
	c := testkit.Must(world.Define(counted))
	testkit.Must(world.Spawn(nil, testkit.Must(c.Patch(ecs.Fields{"n": 5}))))
	tracker := world.NewTracker(c)
	tracker.Changes()
	testkit.NoError(t, world.Redefine(testkit.Must(ecs.NewSchema("Tally"))))
	testkit.NoError(t, world.Redefine(counted))
	changes := tracker.Changes()
	if len(changes) != 1 || changes[0].New.Get(counted.Fields()[0]) != int32(0) {
		t.Errorf("got %v, want one change to 0", changes)
	}
}

// changedNames is a Visitor that lists the component of each changed block.
type changedNames []string

func (*changedNames) Removed(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table) {}
func (*changedNames) Added(ecs.Entity, *ecs.Component, ecs.Record, *ecs.Table)   {}
func (n *changedNames) Changed(b ecs.Block)                                      { *n = append(*n, b.Component.Name()) }

func TestNotedWritesToAParallelComponentAreReportedLast(t *testing.T) {
	w, names := newWriter(1), changedNames{}
	dials, ledgers := w.dials.Component(), w.ledgers.Component()
	watcher := w.world.NewWatcher(ecs.WatchConfig{Values: []*ecs.Component{dials, ledgers}, Parallel: []*ecs.Component{dials}})
	watcher.Look(&names)
	testkit.NoError(t, w.dials.Add(w.query.First(), dial{1}))
	testkit.NoError(t, w.ledgers.Add(w.anyOf(ledgers), ledger{}))
	watcher.Look(&names)
	testkit.DeepEqual(t, names, changedNames{"ledger", "dial"})
}
