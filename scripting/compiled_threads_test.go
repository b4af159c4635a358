package scripting_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestASplitLoopEndsAsTheInterpretersDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	type A struct {
		F    float32
		D    float64
		I    int32
		B    bool
		Name string
	}
	const body = "a.f = a.f + Time.Delta a.b = not a.b b.d = a.d / a.d a.i = a.i + 1"
	play := func(threads int, script string, mar func([]*A)) (string, []byte) {
		runtime.GOMAXPROCS(threads)
		g := start(t, ruleScript(script))
		world := g.World()
		b, err := world.Component("B")
		testkit.NoError(t, err)
		blank, err := b.Patch(nil)
		testkit.NoError(t, err)
		for store, n := range []int{5000, 3, 41_000} {
			template, err := world.NewTemplate(fmt.Sprint(store), A{D: 1}, blank)
			testkit.NoError(t, err)
			testkit.NoError(t, world.SpawnBatch(template, n, nil))
		}
		var rows []*A
		for _, a := range ecs.NewQuery1[A](world).All() {
			a.F, rows = float32(len(rows)), append(rows, a)
		}
		mar(rows)
		first := g.Tick()
		for _, a := range rows {
			a.I = min(a.I, 1)
		}
		return fmt.Sprint(first, g.Tick(), g.describe("rule") == "compiled"), world.AppendState(nil)
	}
	for name, c := range map[string]struct {
		mar   func([]*A)
		fails bool
	}{
		"nothing fails":          {func([]*A) {}, false},
		"an early int overflows": {func(rows []*A) { rows[7].I, rows[30_000].I = 1<<31-1, 1<<31-1 }, true},
		"a NaN, then an int":     {func(rows []*A) { rows[9500].D, rows[20_000].I = 0, 1<<31-1 }, true},
	} {
		outcome, want := play(1, "touched = true; "+body, c.mar)
		if (outcome != "<nil> <nil> false") != c.fails {
			t.Fatalf("%s: the interpreter gave %s", name, outcome)
		}
		outcome = outcome[:len(outcome)-len("false")] + "true"
		for _, threads := range []int{1, 4} {
			if got, world := play(threads, body, c.mar); got != outcome || !slices.Equal(world, want) {
				t.Errorf("%s, on %d threads: another world, or %s instead of %s", name, threads, got, outcome)
			}
		}
	}
}
