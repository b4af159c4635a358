package systems_test

import (
	"maps"
	"math"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type cast struct {
	Caster  ecs.Entity   `check:"owned"`
	Power   int32        `net:"default=1" check:"min=1,max=10"`
	cache   int          //nolint:unused // the checks after it must stay with their own fields
	Spread  float32      `net:"default=0" check:"max=0.1"`
	Words   string       `check:"optional,maxLength=3"`
	School  uint8        `net:"values=fire|ice,default=ice"`
	Path    []float64    `check:"optional,min=0,maxLength=2"`
	Targets []ecs.Entity `check:"optional"`
}

// casting returns a game with the command cast, a player, and a mage of that player.
func casting(t *testing.T) (g *game, player, mage ecs.Entity) {
	g = newGame(t, systems.Config{})
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "cast", From: systems.FromPlayer}, func(c *cast, _ ecs.Entity) error {
		return g.note(c.Power, c.Spread, c.Words, c.School, c.Path)
	}))
	g.start()
	player = g.join("")
	return g, player, g.Spawn(net{}, owner{Player: player})
}

func TestParametersArriveTypedAndWithDefaults(t *testing.T) {
	g, player, mage := casting(t)
	testkit.NoError(t, g.ask(player, "cast", ecs.Fields{"caster": mage}))
	testkit.NoError(t, g.ask(player, "cast", ecs.Fields{"caster": float64(mage), "power": 10.0, "spread": 0.1, "words": "äöü",
		"school": "fire", "path": []any{0.0, 2.5}, "targets": []any{float64(player)}}))
	g.noted("1 0  1 []", "10 0.1 äöü 0 [0 2.5]")
}

func TestBadParametersAreRefusedBeforeTheCommandRuns(t *testing.T) {
	g, player, mage := casting(t)
	for _, c := range []struct {
		given ecs.Fields
		want  string
	}{
		{ecs.Fields{"caster": nil}, `parameter "caster" is missing`},
		{ecs.Fields{"caster": "me"}, "caster"},
		{ecs.Fields{"caster": 1.5}, "caster"},
		{ecs.Fields{"powr": 1.0}, `did you mean "power"`},
		{ecs.Fields{"power": "much"}, "power"},
		{ecs.Fields{"power": 1.5}, "power"},
		{ecs.Fields{"power": 1e12}, "power"},
		{ecs.Fields{"power": 0.0}, `parameter "power" must be at least 1, not 0`},
		{ecs.Fields{"power": 11.0}, `parameter "power" must be at most 10, not 11`},
		{ecs.Fields{"spread": math.NaN()}, `parameter "spread" must be a finite number`},
		{ecs.Fields{"spread": -1e300}, "spread"},
		{ecs.Fields{"words": "four"}, `parameter "words" must have at most 3 characters, not 4`},
		{ecs.Fields{"school": "mud"}, "school"},
		{ecs.Fields{"path": []any{1.0, -1.0}}, `parameter "path" must be at least 0, not -1`},
		{ecs.Fields{"path": []any{math.Inf(1)}}, `parameter "path" must be a finite number`},
		{ecs.Fields{"path": []any{1.0, 2.0, 3.0}}, `parameter "path" must have at most 2 items, not 3`},
	} {
		params := ecs.Fields{"caster": mage}
		maps.Copy(params, c.given)
		testkit.ErrorContains(t, g.ask(player, "cast", params), c.want)
		testkit.ErrorContains(t, g.Send("cast", params, 0), c.want)
	}
	g.Step(1)
	g.noted()
	testkit.Equal(t, g.Log.String(), "")
}

func TestHiddenDeadAndUnknownEntitiesGetOneRefusal(t *testing.T) {
	g, player, mage := casting(t)
	dead, secret := g.Spawn(net{}, owner{Player: player}), g.Spawn(net{To: components.ToOwner}, owner{Player: g.join("")})
	shelved, err := g.World().Store("vault").Spawn(nil, net{})
	testkit.NoError(t, err)
	g.Views().Of(player).SetHidden(g.World().Store("vault"), true)
	g.Step(1)
	g.Despawn(dead)
	for _, e := range []ecs.Entity{dead, secret, shelved, g.Spawn(owner{Player: player}), 999, 1<<53 - 1} {
		testkit.Equal[error](t, g.ask(player, "cast", ecs.Fields{"caster": float64(e)}),
			systems.Refusal(`parameter "caster" names no entity that you can see`))
		testkit.ErrorContains(t, g.ask(player, "cast", ecs.Fields{"caster": mage, "targets": []any{mage, e}}), `"targets" names no entity that you can see`)
	}
	g.noted()
}

func TestOwnedBindsPlayersButNotTheGame(t *testing.T) {
	g, player, mage := casting(t)
	rival := g.join("")
	for _, e := range []ecs.Entity{mage, player, g.Spawn(net{})} {
		testkit.ErrorContains(t, g.ask(rival, "cast", ecs.Fields{"caster": e}), `parameter "caster" must name an entity of your own`)
	}
	g.noted()
	testkit.NoError(t, g.Send("cast", ecs.Fields{"caster": g.Spawn()}, 0))
	testkit.NoError(t, g.ask(rival, "cast", ecs.Fields{"caster": rival}))
	testkit.Equal(t, len(g.notes), 2)
}

func TestMistakesInACommandsDeclarationAreNamed(t *testing.T) {
	g := newGame(t, systems.Config{})
	params, err := ecs.NewSchema("c", ecs.Field{Name: "count", Kind: ecs.Int, Default: 5}, ecs.Field{Name: "text", Kind: ecs.String})
	testkit.NoError(t, err)
	run := func(ecs.Record, ecs.Entity) error { return nil }
	for want, checks := range map[string]map[string]systems.Check{
		`did you mean "count"`:          {"cont": {}},
		"min and max are for numbers":   {"text": {Min: new(1.0)}},
		"min 9 is above max 1":          {"count": {Min: new(9.0), Max: new(1.0)}},
		"for a string or a list":        {"count": {MaxLength: 1}},
		"owned is for entities":         {"count": {Owned: true}},
		"its default must be at most 4": {"count": {Max: new(4.0)}},
	} {
		testkit.ErrorContains(t, g.AddCommand(systems.Command{Name: "c", Params: params, Checks: checks, Run: run}), want)
	}
	type misspelt struct {
		Unit ecs.Entity `check:"ownd"`
	}
	testkit.ErrorContains(t, systems.Define(g.Room.Room, systems.Command{Name: "c"}, func(*misspelt, ecs.Entity) error { return nil }), `did you mean "owned"`)
	testkit.ErrorContains(t, systems.Define[cast](g.Room.Room, systems.Command{Name: "c"}, nil), "nothing to run")
	testkit.ErrorContains(t, g.AddCommand(systems.Command{Run: run}), "needs a name")
	testkit.NoError(t, g.AddCommand(systems.Command{Name: "shop.buy-item", Run: run}))
	testkit.ErrorContains(t, g.AddCommand(systems.Command{Name: "shop.buy-item", Run: run}), "defined twice")
}
