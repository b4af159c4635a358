package cli

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/benchmarks"
)

func TestAProfileShowsSourceAsTextAndSumsSmallParts(t *testing.T) {
	var out strings.Builder
	err := printProfile(&out, &benchmarks.Profile{PerTick: 1000, Samples: 80, Parts: []benchmarks.Part{
		{Kind: benchmarks.LuaLine, Where: "a\nb.lua:2", Source: "say(\"\x1b[2J\")\t-- %d", Share: 0.5, PerTick: 500},
		{Kind: benchmarks.CompiledSystem, Where: "game.lua:9", Step: "fly\r", Share: 0.3, PerTick: 300},
		{Kind: benchmarks.LuaLine, Where: "game.lua:1", Source: strings.Repeat("é", 101), Share: 0.1, PerTick: 100},
		{Kind: benchmarks.NotLua, Step: "(observers)", Share: 0.098, PerTick: 98},
		{Kind: benchmarks.NotLua, Step: "movement", Share: 0.001, PerTick: 1},
		{Kind: benchmarks.InterpretedSystem, Step: "think", Share: 0.001, PerTick: 1},
	}})
	want := `
profile of the mean tick, 1µs, from 80 samples
share  time a tick  where        what
50.0%  500ns        a\nb.lua:2   say("\x1b[2J") -- %d
30.0%  300ns        game.lua:9   [compiled system fly\r]
10.0%  100ns        game.lua:1   ` + strings.Repeat("é", 97) + `...
 9.8%  98ns         (observers)  [not Lua: replication]
 0.2%  2ns                       2 smaller parts
`
	if err != nil || out.String() != want {
		t.Errorf("it prints %s; error: %v", &out, err)
	}
}
