package systems_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

var (
	goldField  = ecs.Field{Name: "gold", Kind: ecs.Double}
	itemsField = ecs.Field{Name: "items", Kind: ecs.String, List: true}
	makeField  = ecs.Field{Name: "make", Kind: ecs.Enum, Values: []string{"cloth", "leather"}}
)

// define declares a component as a script does.
func (g *game) define(name string, fields ...ecs.Field) *ecs.Component {
	schema, err := ecs.NewSchema(name, fields...)
	testkit.NoError(g.T, err)
	c, err := g.World().Define(schema)
	testkit.NoError(g.T, err)
	return c
}

// purseState has one entity with a Purse, and a component that nothing has.
func purseState(t *testing.T) []byte {
	g := newGame(t, systems.Config{})
	g.define("Unused", goldField)
	purse, err := g.define("Purse", goldField, itemsField, makeField).Patch(ecs.Fields{"gold": 2.5, "items": []string{"key"}, "make": "leather"})
	testkit.NoError(t, err)
	asset, err := g.World().DefineAsset("purse", "loot", purse)
	testkit.NoError(t, err)
	_, err = g.World().Spawn(asset)
	testkit.NoError(t, err)
	g.start()
	return g.AppendState(nil)
}

func wouldLose(t *testing.T, err error, what string) {
	t.Helper()
	if testkit.ErrorContains(t, err, what); !errors.Is(err, systems.ErrWouldLose) {
		t.Errorf("got %v, want ErrWouldLose", err)
	}
}

func TestAStateOpensAfterComponentsAndFieldsAreAddedAndReordered(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.define("New", itemsField)
	g.define("Another")
	g.define("Purse",
		ecs.Field{Name: "make", Kind: ecs.Enum, Values: []string{"leather", "silk", "cloth"}},
		ecs.Field{Name: "size", Kind: ecs.Int, Default: 7}, itemsField, ecs.Field{Name: "gold", Kind: ecs.Float})
	testkit.NoError(t, systems.Restore(g.Room.Room, purseState(t), false))
	alike(t, describeWorld(g.World()), []string{"1 loot/purse Purse.make=leather Purse.size=7 Purse.items=[key] Purse.gold=2.5"})
	testkit.Equal(t, g.Log.String(), "")
}

func TestAChangeThatDropsDataIsRefusedUntilItIsAllowed(t *testing.T) {
	for _, c := range []struct {
		loss, left string
		fields     []ecs.Field
	}{
		{"Purse is no longer declared", "", nil},
		{"Purse.items is no longer declared", " Purse.gold=2.5 Purse.make=leather", []ecs.Field{goldField, makeField}},
		{"Purse.gold of entity 1 would be lost as int", " Purse.gold=9 Purse.items=[key] Purse.make=leather",
			[]ecs.Field{{Name: "gold", Kind: ecs.Int, Default: 9}, itemsField, makeField}},
		{"Purse.make of entity 1 would be lost as enum", " Purse.gold=2.5 Purse.items=[key] Purse.make=cloth",
			[]ecs.Field{goldField, itemsField, {Name: "make", Kind: ecs.Enum, Values: []string{"cloth", "silk"}}}},
	} {
		changed := func() *game {
			g := newGame(t, systems.Config{})
			if c.fields != nil {
				g.define("Purse", c.fields...)
			}
			return g
		}
		wouldLose(t, systems.Restore(changed().Room.Room, purseState(t), false), c.loss)
		g := changed()
		testkit.NoError(t, systems.Restore(g.Room.Room, purseState(t), true))
		alike(t, describeWorld(g.World()), []string{"1 loot/purse" + c.left})
		testkit.Equal(t, strings.Contains(g.Log.String(), c.loss), true)
	}
}

func TestAWaitingCommandThatIsGoneCountsAsALoss(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.command("ring", func(ecs.Entity) error { return nil })
	g.start()
	testkit.NoError(t, g.Send("ring", nil, 0.1))
	wouldLose(t, systems.Restore(newGame(t, systems.Config{}).Room.Room, g.AppendState(nil), false), `command "ring"`)
	allowed := newGame(t, systems.Config{})
	testkit.NoError(t, systems.Restore(allowed.Room.Room, g.AppendState(nil), true))
	allowed.command("ring", func(ecs.Entity) error { return allowed.note("rung") })
	allowed.Step(5)
	allowed.noted()
}

// restoredChest has been restored twice, without a use of the struct Chest.
func restoredChest(t *testing.T, allowLoss bool) (g *game, chest ecs.Entity) {
	type Chest struct {
		Gold  int32
		Items []string
	}
	g = newGame(t, systems.Config{})
	chest = g.Spawn(Chest{3, []string{"key"}})
	for range 2 {
		state := g.AppendState(nil)
		g = newGame(t, systems.Config{})
		testkit.NoError(t, systems.Restore(g.Room.Room, state, allowLoss))
	}
	return g, chest
}

func TestAStructThatIsFirstUsedAfterARestoreFindsItsValues(t *testing.T) {
	type Chest struct {
		Items []string
		Locks int32 `net:"default=2"`
		Gold  float64
	}
	g, chest := restoredChest(t, false)
	alike(t, *ecs.NewMap[Chest](g.World()).Get(chest), Chest{[]string{"key"}, 2, 3})
}

func TestAStructThatDropsDataIsJudgedAtItsFirstUse(t *testing.T) {
	type Chest struct{ Gold int32 }
	g, _ := restoredChest(t, false)
	_, err := ecs.Register[Chest](g.World())
	wouldLose(t, err, "Chest.items")
	alike(t, describeWorld(g.World()), []string{"1 main/ Chest.gold=3 Chest.items=[key]"})

	g, chest := restoredChest(t, true)
	testkit.Equal(t, *ecs.NewMap[Chest](g.World()).Get(chest), Chest{3})
	testkit.Equal(t, strings.Contains(g.Log.String(), "Chest.items"), true)
}

func TestAStateWithTooManyEntitiesIsRefused(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.Spawn()
	g.Spawn()
	testkit.ErrorContains(t, systems.Restore(newGame(t, systems.Config{MaxEntities: 1}).Room.Room, g.AppendState(nil), true), "has 2 entities")
}

func TestWhatHoldsOnlyItsDefaultsIsNoLoss(t *testing.T) {
	lives := ecs.Field{Name: "lives", Kind: ecs.Int, Default: 3}
	state := func(values ecs.Fields) []byte {
		g := newGame(t, systems.Config{})
		c := g.define("Purse", goldField, itemsField, lives)
		for _, fields := range []ecs.Fields{nil, values} {
			patch, err := c.Patch(fields)
			testkit.NoError(t, err)
			g.Spawn(patch)
		}
		return g.AppendState(nil)
	}
	for _, c := range []struct {
		values ecs.Fields
		left   []ecs.Field
		loss   string
	}{
		{ecs.Fields{"gold": 2}, []ecs.Field{goldField}, ""},
		{nil, nil, ""},
		{ecs.Fields{"lives": 0}, []ecs.Field{goldField}, "Purse.lives is no longer declared, and would be lost on entity 2"},
		{ecs.Fields{"items": []string{""}}, nil, "Purse is no longer declared, and would be lost on entity 2"},
	} {
		g := newGame(t, systems.Config{})
		if c.left != nil {
			g.define("Purse", c.left...)
		}
		if err := systems.Restore(g.Room.Room, state(c.values), false); c.loss != "" {
			wouldLose(t, err, c.loss)
		} else {
			testkit.NoError(t, err)
			testkit.Equal(t, len(describeWorld(g.World())), 2)
		}
	}
}
