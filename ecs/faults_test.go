package ecs_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestPointersSurviveTheCollectorThroughAThousandTables(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	type Private struct{ value any }
	w := newWorld()
	bags, private := ecs.NewMap[Bag](w), ecs.NewMap[Private](w)
	text := define(w, "Text", ecs.Field{Name: "text", Kind: ecs.String})
	var entities []ecs.Entity
	for i := range 20 {
		entities = append(entities, testkit.Must(w.Spawn(nil, Bag{fmt.Sprint("bag", i), []string{fmt.Sprint("item", i)}},
			Private{new(i)}, testkit.Must(text.Patch(ecs.Fields{"text": fmt.Sprint("text", i)})))))
	}
	for i := range 1000 {
		tag := define(w, fmt.Sprint("Tag", i))
		ok(w.Add(entities[i%20], testkit.Must(tag.Patch(nil))))
		w.Query(ecs.Filter{}).Add(tag)
		for _, e := range entities {
			w.Remove(e, tag)
		}
	}
	runtime.GC()
	for i, e := range entities {
		expect(t, fmt.Sprintf("{bag%d [item%d]} map[text:text%d] %d", i, i, i, i),
			*bags.Get(e), read(w.Get(e, text)), *private.Get(e).value.(*int))
	}
}

func TestDeadDataAndStaleHandlesDoNotReturn(t *testing.T) {
	w := newWorld()
	healths := ecs.NewMap[Health](w)
	bare := testkit.Must(w.NewTemplate("", testkit.Must(healths.Component().Patch(nil)), Bag{}))
	for _, end := range []func(ecs.Entity){w.Despawn, func(ecs.Entity) { w.Store(ecs.MainStore).Clear() }} {
		old := testkit.Must(w.Spawn(nil, Health{1}, Bag{"old", []string{"loot"}}))
		end(old)
		fresh := testkit.Must(w.Spawn(bare))
		w.Despawn(old)
		healths.Remove(old)
		expect(t, "true false <nil> true", fresh.Index() == old.Index(), w.Alive(old), healths.Get(old), errors.Is(healths.Add(old, Health{}), ecs.ErrNotAlive))
		expect(t, "&{100} &{ []}", healths.Get(fresh), ecs.NewMap[Bag](w).Get(fresh))
	}
	expect(t, "<nil> <nil>", healths.Get(ecs.None), healths.Get(math.MaxUint64))
}

func TestALoopThatEditsVisitsEachEntityOnce(t *testing.T) {
	w := newWorld()
	mover := testkit.Must(w.NewTemplate("", Position{}, Health{}))
	ok(w.SpawnBatch(mover, 99, nil))
	q, visits := ecs.NewQuery1[Position](w), map[ecs.Entity]bool{}
	for e := range q.All() {
		expect(t, "false false", visits[e], w.Alive(testkit.Must(w.Spawn(mover))))
		switch visits[e] = true; len(visits) % 3 {
		case 0:
			w.Despawn(e)
		case 1:
			ok(w.Add(e, Velocity{}))
		default:
			ecs.NewMap[Health](w).Remove(e)
		}
		for range q.Tables() { // an inner loop's end applies nothing
			expect(t, "99", q.Count())
		}
	}
	expect(t, "99 165", len(visits), q.Count())
}

func TestALoopLeftEarlyAppliesItsEdits(t *testing.T) {
	w := newWorld()
	q := ecs.NewQuery1[Position](w)
	for name, loop := range map[string]func(){
		"break": func() {
			for e := range q.All() {
				w.Despawn(e)
				break
			}
		},
		"panic": func() {
			for e := range q.All() {
				w.Despawn(e)
				panic("in the body")
			}
		},
		"panic in a queued fill": func() {
			for table := range q.Tables() {
				ok(w.SpawnBatch(nil, 1, func(ecs.Batch) { panic("in the fill") }))
				w.Despawn(table.Entities()[0])
			}
		},
	} {
		e := testkit.Must(w.Spawn(nil, Position{}))
		expect(t, fmt.Sprint(name != "break", false, true), panics(loop), w.Alive(e), w.Alive(testkit.Must(w.Spawn(nil))))
	}
}

func TestTypesCanBeDefinedLateUpToTheLimit(t *testing.T) {
	w := newWorld()
	e := testkit.Must(w.Spawn(nil, Position{1, 2}))
	for n := 2; n <= ecs.MaxComponents; n++ {
		c := define(w, fmt.Sprint("C", n), ecs.Field{Name: "n", Kind: ecs.Int, Default: n})
		if n == 17 || n == 65 || n == 257 || n == ecs.MaxComponents {
			q := w.Query(ecs.Filter{With: []*ecs.Component{c}})
			expect(t, "0 false", q.Count(), w.Has(e, c))
			ok(w.Add(e, testkit.Must(c.Patch(nil))))
			expect(t, fmt.Sprintf("1 map[n:%d] &{1 2}", n), q.Count(), read(w.Get(e, c)), ecs.NewMap[Position](w).Get(e))
		}
	}
	testkit.ErrorContains(t, errorOf(ecs.Register[Health](w)), "one too many")
}

func TestQueuedEditsMayCollide(t *testing.T) {
	w := newWorld()
	add := func(e ecs.Entity) { ok(ecs.NewMap[Health](w).Add(e, Health{})) }
	for _, edits := range [][]func(ecs.Entity){{w.Despawn, add}, {add, w.Despawn}, {w.Despawn, w.Despawn}} {
		testkit.Must(w.Spawn(nil, Position{}))
		for e := range ecs.NewQuery1[Position](w).All() {
			queued := testkit.Must(w.Spawn(nil))
			for _, edit := range edits {
				edit(e)
				edit(queued)
			}
		}
		expect(t, "0 0", w.Len(), w.Query(ecs.Filter{}).Count())
	}
}

func TestALookSeesOnlyTheNetChange(t *testing.T) {
	w := newWorld()
	positions := ecs.NewMap[Position](w)
	nan := float32(math.NaN())
	moved, back, gone := testkit.Must(w.Spawn(nil, Position{1, 0})), testkit.Must(w.Spawn(nil, Position{2, nan})), testkit.Must(w.Spawn(nil, Position{3, 0}))
	tracker := w.NewTracker(positions.Component())
	tracker.Changes()
	for range 3 {
		positions.Get(moved).X += 10
		positions.Remove(back)
		ok(w.Add(back, Position{2, nan}, Health{}))
		w.Despawn(testkit.Must(w.Spawn(nil, Position{})))
	}
	positions.Get(gone).X = 4
	w.Despawn(gone)
	var got []any
	for _, change := range tracker.Changes() {
		got = append(got, change.Entity, read(change.Old), read(change.New))
	}
	expect(t, "3 map[x:3 y:0] map[] 1 map[x:1 y:0] map[x:31 y:0]", got...)
}
