package ecs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

var longText = strings.Repeat("x", 60_000)

func TestEveryWayToGrowAWorldMeetsItsLimitOnBytes(t *testing.T) {
	const limit = 1 << 20
	type Wide struct{ A, B, C, D, E, F, G, H float64 }
	for name, grow := range map[string]func(*ecs.World, *ecs.Template) error{
		"a struct": func(w *ecs.World, _ *ecs.Template) error {
			return errorOf(w.Spawn(nil, Bag{Items: []string{longText}}))
		},
		"wide rows":  func(w *ecs.World, _ *ecs.Template) error { return errorOf(w.Spawn(nil, Wide{})) },
		"a template": func(w *ecs.World, heavy *ecs.Template) error { return errorOf(w.Spawn(heavy)) },
		"a batch":    func(w *ecs.World, heavy *ecs.Template) error { return w.SpawnBatch(heavy, 3, nil) },
		"Map.Add": func(w *ecs.World, _ *ecs.Template) error {
			return ecs.NewMap[Bag](w).Add(testkit.Must(w.Spawn(nil)), Bag{Label: longText})
		},
		"a patch": func(w *ecs.World, _ *ecs.Template) error {
			return w.Add(testkit.Must(w.Spawn(nil)), testkit.Must(testkit.Must(ecs.Register[Everything](w)).Patch(ecs.Fields{"ints": make([]int32, 9000)})))
		},
	} {
		for _, inLoop := range []bool{false, true} {
			w := ecs.NewWorld(ecs.Config{MaxBytes: limit})
			heavy := testkit.Must(w.NewTemplate("", Bag{Label: longText}))
			testkit.Must(w.Spawn(nil))
			var err error
			fill := func() {
				for n := 0; n < 20_000 && err == nil; n++ {
					err = grow(w, heavy)
				}
			}
			if inLoop {
				for range w.Query(ecs.Filter{}).Tables() {
					fill()
				}
			} else {
				fill()
			}
			if bytes := w.Bytes(); !errors.Is(err, ecs.ErrTooLarge) || bytes > limit+limit/16 || bytes < limit*3/4 {
				t.Errorf("%s, in a loop: %v: the world has %d bytes, after the error %v", name, inLoop, bytes, err)
			}
			w.Query(ecs.Filter{}).Despawn()
			w.ReviewBytes()
			ok(grow(w, heavy))
		}
	}
}

func TestWritesThroughPointersCountAgainstLaterSpawns(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{MaxBytes: 1 << 20})
	for range 100 {
		ecs.NewMap[Bag](w).Get(testkit.Must(w.Spawn(nil, Bag{}))).Label = longText
	}
	w.ReviewBytes()
	testkit.ErrorContains(t, errorOf(w.Spawn(nil, Bag{})), "at most 1 MiB")
}

func TestAQuotaThatIsNearlyFullSeldomMeasures(t *testing.T) {
	for _, room := range []int64{150, 0} {
		measurements := 0
		q := ecs.Quota{Limit: 1 << 30, Measure: func() (bytes, steps int64) {
			measurements++
			return 1<<30 - room, 1_000_000
		}}
		for range 100_000 {
			if err := q.Take(100); (err == nil) != (room > 0) {
				t.Fatalf("with room for %d bytes: %v", room, err)
			}
		}
		if measurements > 30 {
			t.Errorf("with room for %d bytes, it measured %d times", room, measurements)
		}
	}
}

func TestAnUndoTakesBackTheRoomThatItsEditsFreed(t *testing.T) {
	const limit = 1 << 20
	w := ecs.NewWorld(ecs.Config{MaxBytes: limit})
	heavy := testkit.Must(w.NewTemplate("", Bag{Label: longText}))
	var all []ecs.Entity
	for e, err := w.Spawn(heavy); err == nil; e, err = w.Spawn(heavy) {
		all = append(all, e)
	}
	journal := w.Journal()
	journal.Begin()
	for _, e := range all {
		journal.Despawn(e)
	}
	testkit.Must(journal.Spawn(heavy.Store(), heavy))
	journal.Undo()
	if _, err := w.Spawn(heavy); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("a full world took a spawn after an undo: %v", err)
	}
}
