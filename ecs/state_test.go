package ecs_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestEveryKindOfValueSurvivesARestoreInTablesOfAnyLength(t *testing.T) {
	for _, n := range []int{1, 255, 256, 257, 700} {
		w, restored := newWorld(), newWorld()
		want := map[ecs.Entity]string{}
		for i := range n {
			e, text := ecs.Entity(i), fmt.Sprintf("%*d\xff", i%200, i)
			value := Everything{
				i%2 == 0, int32(-i), float32(i) / 3, math.NaN(), text, uint8(i % 3), e,
				[]int32{1, int32(i)}[:i%3], []bool{true, false}, []float32{float32(i)}, []float64{math.Inf(-1)},
				[]string{"", text}, []uint8{2, 0}, []ecs.Entity{e, ecs.None},
			}
			want[testkit.Must(w.Spawn(nil, value))] = fmt.Sprint(value)
		}
		values := ecs.NewMap[Everything](restored)
		expect(t, "[]", testkit.Must(restored.Restore(w.AppendState(nil), nil)))
		expect(t, fmt.Sprint(n), restored.Len())
		for e, value := range want {
			expect(t, value, *values.Get(e))
		}
	}
}

func TestARestoredWorldGivesOutTheIdsThatItWouldHave(t *testing.T) {
	w, restored := newWorld(), newWorld()
	for range 5 {
		testkit.Must(w.Spawn(nil))
	}
	w.Despawn(4)
	w.Despawn(testkit.Must(w.Spawn(nil)))
	w.Despawn(2)
	testkit.Must(restored.Restore(w.AppendState(nil), nil))
	for range 3 {
		expect(t, fmt.Sprint(testkit.Must(w.Spawn(nil))), testkit.Must(restored.Spawn(nil)))
	}
	expect(t, "false false true", restored.Alive(2), restored.Alive(4), restored.Alive(5))
}
