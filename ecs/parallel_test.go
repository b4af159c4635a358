package ecs_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
)

const crowd = 40_000 // enough for Parallel to use several threads

func useThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// crowdedWorld has a long table and a short one.
func crowdedWorld() *ecs.World {
	w := newWorld()
	ok(w.SpawnBatch(testkit.Must(w.NewTemplate("", Position{}, Velocity{1, 2})), crowd, nil))
	ok(w.SpawnBatch(testkit.Must(w.NewTemplate("", Position{}, Velocity{1, 2}, Health{}, Bag{})), 5, nil))
	return w
}

func failureOf(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = cause.(error)
		}
	}()
	return f()
}

func TestPartsCoverEveryRowOnceAndDoNotDependOnThreads(t *testing.T) {
	var cuts [][]string
	for _, threads := range []int{1, 4} {
		useThreads(t, threads)
		w := crowdedWorld()
		q, positions := ecs.NewQuery2[Position, Velocity](w), ecs.NewMap[Position](w)
		var mutex sync.Mutex
		var cut []string
		q.Parallel(func(part ecs.Table2[Position, Velocity]) {
			column, _ := part.Columns()
			row := 0
			for e, values := range part.All() {
				table, at := w.Locate(e)
				recorded := ecs.As[Position](part.Record(positions.Component(), row))
				if table != part.Table || at != part.First()+row || e != part.Entities()[row] ||
					values.A != positions.Get(e) || values.A != &column[row] || values.A != recorded {
					t.Errorf("row %d of the part at %d is not entity %d", row, part.First(), e)
					return
				}
				values.A.X += values.B.X
				row++
			}
			expect(t, fmt.Sprint(row, row, row), part.Len(), len(column), len(part.Entities()))
			mutex.Lock()
			defer mutex.Unlock()
			cut = append(cut, fmt.Sprint(part.First(), row))
		})
		for e, values := range q.All() {
			if values.A.X != 1 {
				t.Fatalf("on %d threads, entity %d was visited %v times", threads, e, values.A.X)
			}
		}
		slices.Sort(cut)
		cuts = append(cuts, cut)
	}
	if len(cuts[0]) < 3 || !slices.Equal(cuts[0], cuts[1]) {
		t.Errorf("the parts were %q", cuts)
	}
}

func TestPartsRunAtOnceAndMayLoopOverAnyQuery(t *testing.T) {
	useThreads(t, 4)
	w := crowdedWorld()
	q, unused := ecs.NewQuery1[Position](w), ecs.NewQuery4[Position, Velocity, Health, Bag](w)
	var meeting sync.WaitGroup
	meeting.Add(2)
	var arrived, seen atomic.Int64
	q.Parallel(func(ecs.Table1[Position]) {
		if arrived.Add(1) > 2 {
			return
		}
		meeting.Done()
		meeting.Wait()
		for range unused.All() {
			seen.Add(1)
		}
		q.Parallel(func(part ecs.Table1[Position]) { seen.Add(int64(part.Len())) })
	})
	expect(t, fmt.Sprint(2*(5+crowd+5), false), seen.Load(), w.Frozen())
}

func TestAFrozenWorldRefusesEveryEditAndStaysAsItWas(t *testing.T) {
	w := newWorld()
	e := testkit.Must(w.Spawn(nil, Position{}, Everything{}))
	q, healths, tag := ecs.NewQuery1[Position](w), ecs.NewMap[Health](w), define(w, "Tag")
	position, everything := testkit.Must(ecs.Register[Position](w)), testkit.Must(ecs.Register[Everything](w))
	index := testkit.Must(w.Index(everything, "ref"))
	silent := func(f func()) func() error { return func() error { f(); return nil } }
	before := w.AppendState(nil)
	for name, edit := range map[string]func() error{
		"Spawn":      func() error { return errorOf(w.Spawn(nil)) },
		"SpawnBatch": func() error { return w.SpawnBatch(nil, 2, nil) },
		"Add":        func() error { return w.Add(e, Health{}) },
		"Map.Add":    func() error { return healths.Add(e, Health{}) },
		"Register":   func() error { return errorOf(ecs.Register[Bag](w)) },
		"Redefine": func() error {
			return w.Redefine(testkit.Must(ecs.NewSchema("Tag", ecs.Field{Name: "n", Kind: ecs.Int})))
		},
		"Retire":        func() error { return w.Retire(tag) },
		"DefineAsset":   func() error { return errorOf(w.DefineAsset("a", "")) },
		"Index":         func() error { return errorOf(w.Index(everything, "refs")) },
		"Despawn":       silent(func() { w.Despawn(e) }),
		"Remove":        silent(func() { w.Remove(e, position) }),
		"Query.Despawn": silent(q.Despawn),
		"Query.Add":     silent(func() { q.Add(tag) }),
		"Query.Remove":  silent(func() { q.Remove(position) }),
		"Store":         silent(func() { w.Store("new") }),
		"AppendSources": silent(func() { index.AppendSources(nil, e) }),
	} {
		var err error
		q.Parallel(func(ecs.Table1[Position]) { err = failureOf(edit) })
		if !errors.Is(err, ecs.ErrFrozen) || !slices.Equal(before, w.AppendState(nil)) || w.Len() != 1 {
			t.Errorf("%s gave %v, or changed the world", name, err)
		}
	}
}

func TestAParallelLoopInsideAnotherLoopKeepsItsEditsWaiting(t *testing.T) {
	w := newWorld()
	e, q := testkit.Must(w.Spawn(nil, Position{})), ecs.NewQuery1[Position](w)
	for range q.Tables() {
		w.Despawn(e)
		q.Parallel(func(ecs.Table1[Position]) {})
		expect(t, "true", w.Alive(e))
	}
	expect(t, "false", w.Alive(e))
}

func TestAPartsPanicLeavesTheSameWorldOnAnyThreads(t *testing.T) {
	for _, threads := range []int{1, 4} {
		useThreads(t, threads)
		w := crowdedWorld()
		var parts atomic.Int64
		err := failureOf(func() error {
			ecs.NewQuery1[Position](w).Parallel(func(part ecs.Table1[Position]) {
				if parts.Add(1); part.Entities()[0].Index() == 1 {
					panic(io.EOF)
				}
				panic("a later part")
			})
			return nil
		})
		expect(t, "true 6 true", errors.Is(err, io.EOF), parts.Load(), w.Alive(testkit.Must(w.Spawn(nil))))
	}
}

func TestAnIndexHearsOfTouchesFromAllThreads(t *testing.T) {
	type Link struct{ To ecs.Entity }
	useThreads(t, 4)
	w := newWorld()
	target, link := testkit.Must(w.Spawn(nil)), testkit.Must(ecs.Register[Link](w))
	ok(w.SpawnBatch(testkit.Must(w.NewTemplate("", Link{})), crowd, nil))
	index := testkit.Must(w.Index(link, "to"))
	expect(t, "[]", index.AppendSources(nil, target))
	ecs.NewQuery1[Link](w).Parallel(func(part ecs.Table1[Link]) {
		part.Columns()[0].To = target
		link.Touch(part.Entities()[0])
	})
	expect(t, "5", len(index.AppendSources(nil, target)))
}

func TestASteadyParallelLoopAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	q := ecs.NewQuery2[Position, Velocity](crowdedWorld())
	body := func(part ecs.Table2[Position, Velocity]) {
		for _, row := range part.All() {
			row.A.X += row.B.X
		}
	}
	expect(t, "0", testing.AllocsPerRun(10, func() { q.Parallel(body) }))
}
