package ecs_test

import (
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestWideQueriesReachEachEntitysOwnComponents(t *testing.T) {
	useThreads(t, 4)
	w := crowdedWorld() // five of its entities match already
	ok(w.SpawnBatch(testkit.Must(w.NewTemplate("", Position{}, Velocity{}, Health{}, Bag{})), crowd, nil))
	a, b, c, d := ecs.NewMap[Position](w), ecs.NewMap[Velocity](w), ecs.NewMap[Health](w), ecs.NewMap[Bag](w)
	var right atomic.Int64
	count3 := func(table ecs.Table3[Position, Velocity, Health]) {
		for e, row := range table.All() {
			if row.A == a.Get(e) && row.B == b.Get(e) && row.C == c.Get(e) {
				right.Add(1)
			}
		}
	}
	count4 := func(table ecs.Table4[Position, Velocity, Health, Bag]) {
		for e, row := range table.All() {
			if row.A == a.Get(e) && row.B == b.Get(e) && row.C == c.Get(e) && row.D == d.Get(e) {
				right.Add(1)
			}
		}
	}
	q3, q4 := ecs.NewQuery3[Position, Velocity, Health](w), ecs.NewQuery4[Position, Velocity, Health, Bag](w)
	for name, loop := range map[string]func(){
		"Query3.Tables":   func() { q3.Tables()(always(count3)) },
		"Query3.Parallel": func() { q3.Parallel(count3) },
		"Query4.Tables":   func() { q4.Tables()(always(count4)) },
		"Query4.Parallel": func() { q4.Parallel(count4) },
	} {
		loop()
		if got := right.Swap(0); got != crowd+5 {
			t.Errorf("%s: %d rows are right, want %d", name, got, crowd+5)
		}
	}
}

// always makes a loop's body that never breaks.
func always[T any](body func(T)) func(T) bool {
	return func(value T) bool { body(value); return true }
}
