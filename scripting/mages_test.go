package scripting_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestMagesWalkAndBurnEachOther(t *testing.T) {
	script, err := os.ReadFile("../examples/mages/game.lua")
	testkit.NoError(t, err)
	var assets assetfile.Assets
	_, err = assets.Read(os.DirFS("../examples/mages"), "assets")
	testkit.NoError(t, err)
	g := setup{script: string(script), inGo: func(r *systems.Room) error { return assets.Define(r.World()) }}.start(t)
	first, second := g.join("a"), g.join("b")
	mage, victim := g.AppendOwned(nil, first)[0], g.AppendOwned(nil, second)[0]

	testkit.NoError(t, g.ask(first, "walk", ecs.Fields{"x": 1.0, "y": 0.0}))
	if x := g.ticks(29).Builtins().Position.Get(mage).X; math.Abs(float64(x)-5) > 1e-3 {
		t.Errorf("the mage walked to %v in a second", x)
	}
	fireball := ecs.Fields{"caster": mage, "target": victim}
	testkit.ErrorContains(t, g.ask(second, "fireball", fireball), "of your own")
	for range 3 {
		testkit.NoError(t, g.ask(first, "fireball", fireball))
		testkit.ErrorContains(t, g.ask(first, "fireball", ecs.Fields{"caster": mage, "target": mage}), "not enough mana")
		g.ticks(100)
	}
	graveyard, err := g.World().Component("Graveyard")
	testkit.NoError(t, err)
	record := g.World().Get(g.World().Query(ecs.Filter{With: []*ecs.Component{graveyard}}).First(), graveyard)
	if buried := record.Get(record.Schema().Fields()[0]); g.World().Alive(victim) || buried != int32(1) {
		t.Errorf("the victim is alive: %v; buried: %v", g.World().Alive(victim), buried)
	}
	if want := slices.Repeat([]string{"burned map[damage:10]"}, 3); !slices.Equal(g.heard[second], want) {
		t.Errorf("the victim's player heard %q", g.heard[second])
	}
}
