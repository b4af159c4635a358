package main

import (
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestTheTestsInLuaPass(t *testing.T) { testgame.RunTests(t, testkit.Must(newGame())) }

func TestGoAndLuaTakeTurnsOnOneMeteor(t *testing.T) {
	game, err := newGame()
	if err != nil {
		t.Fatal(err)
	}
	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		t.Fatal(err)
	}
	defer room.Release()
	var order []string
	for _, system := range room.Systems() {
		order = append(order, system.Name)
	}
	if got := strings.Join(order, " "); got != "friction burn resize seek movement" {
		t.Errorf("the schedule is %s", got)
	}

	meteors := ecs.NewQuery2[Mass, components.Shape](room.World())
	after := func(ticks int) ecs.Entity {
		for range ticks {
			if err := room.Tick(); err != nil {
				t.Fatal(err)
			}
		}
		return meteors.First()
	}
	first := after(60) // one second of heating, and one of burning
	mass, size := ecs.NewMap[Mass](room.World()).Get(first).Kilograms, room.Builtins().Shape.Get(first).Size
	if math.Abs(float64(mass-4)) > 0.2 || math.Abs(float64(size*size*size-mass)) > 0.01 {
		t.Errorf("mass %v, size %v", mass, size)
	}
	if next := after(40); next == first || meteors.Count() != 1 {
		t.Errorf("%d meteors, the first of them %d; want a successor of %d", meteors.Count(), next, first)
	}
}
