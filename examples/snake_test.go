package examples_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/examples"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

// The Go forms of the game's Lua components.
type (
	Score struct{ Current, Best int32 }
	Dead  struct{}
)

const ticksAStep, respawnSteps = 3, 20

type arena struct {
	*testing.T
	room  *tickwire.Room
	world *ecs.World
}

func newArena(t *testing.T) arena {
	game := testgame.LoadFS(t, examples.Snake(), "snake")
	room, err := game.NewRoom(tickwire.RoomConfig{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Release)
	return arena{t, room, room.World()}
}

func arenaWithoutBots(t *testing.T) arena {
	a := newArena(t)
	a.world.Store("snakes").Clear()
	return a
}

func (a arena) join() (snake ecs.Entity) {
	player, err := a.room.Join(systems.Applicant{Name: fmt.Sprint("player", a.room.Seated()+1)})
	testkit.NoError(a.T, err)
	return a.room.AppendOwned(nil, player)[0]
}

func (a arena) tick(n int) {
	a.Helper()
	for range n {
		testkit.NoError(a.T, a.room.Tick())
	}
}

// step leaves no food behind, so that snakes eat only what a test serves.
func (a arena) step(n int) {
	a.Helper()
	for range n {
		a.tick(ticksAStep)
		a.world.Store("items").Clear()
	}
}

// snakes joins players, and lets their snakes come alive.
func (a arena) snakes(n int) (snakes []ecs.Entity) {
	for range n {
		snakes = append(snakes, a.join())
	}
	a.step(1)
	return snakes
}

// lay puts a snake on cells, from tail to head.
func (a arena) lay(snake ecs.Entity, heading string, points ...float32) {
	component, err := a.world.Component("Snake")
	testkit.NoError(a.T, err)
	patch, err := component.Patch(ecs.Fields{"heading": heading})
	testkit.NoError(a.T, err)
	testkit.NoError(a.T, a.world.Add(snake, patch, components.Position{X: points[len(points)-2], Y: points[len(points)-1]}))
	a.room.Builtins().Shape.Get(snake).Points = points
}

func (a arena) serve(food string, x, y float32) {
	asset, err := a.world.Asset(food)
	testkit.NoError(a.T, err)
	_, err = a.world.Spawn(asset, components.Position{X: x, Y: y})
	testkit.NoError(a.T, err)
}

func (a arena) turn(snake ecs.Entity, directions ...string) {
	for _, direction := range directions {
		a.room.Submit(a.room.OwnerOf(snake), systems.Request{Name: "turn", Params: ecs.Fields{"direction": direction}})
	}
}

func (a arena) body(snake ecs.Entity) []float32 { return a.room.Builtins().Shape.Get(snake).Points }
func (a arena) dead(snake ecs.Entity) bool      { return ecs.NewMap[Dead](a.world).Has(snake) }
func (a arena) score(snake ecs.Entity) Score    { return *ecs.NewMap[Score](a.world).Get(snake) }

func (a arena) wantBody(snake ecs.Entity, want ...float32) {
	a.Helper()
	if got := a.body(snake); !slices.Equal(got, want) {
		a.Errorf("the body is %v, want %v", got, want)
	}
}

func TestSnakeGrowsAndScoresByWhatItEats(t *testing.T) {
	a := arenaWithoutBots(t)
	snake := a.snakes(1)[0]
	a.lay(snake, "right", 0, 0, 1, 0, 2, 0)
	a.serve("melon", 3, 0)
	a.step(5)
	a.wantBody(snake, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0)
	if got := a.score(snake); got != (Score{3, 3}) {
		t.Errorf("the score is %v", got)
	}
	if label := a.room.Builtins().Shape.Get(snake).Label; label != "player1" {
		t.Errorf("the label is %q", label)
	}
}

func TestQuickTurnsAreTakenInOrderAndNeverReverse(t *testing.T) {
	a := arenaWithoutBots(t)
	snake := a.snakes(1)[0]
	a.lay(snake, "right", 0, 0, 1, 0, 2, 0)
	a.turn(snake, "left", "right", "up", "down", "left")
	a.step(2)
	a.wantBody(snake, 2, 0, 2, 1, 1, 1)
}

func TestCollisions(t *testing.T) {
	far := []float32{0, 20, 1, 20, 2, 20}
	for _, c := range []struct {
		name, heading string
		body, other   []float32 // the other snake heads right
		want          [2]bool
	}{
		{"border", "up", []float32{9, 22, 9, 23, 9, 24}, far, [2]bool{true, false}},
		{"inner wall", "right", []float32{11, 0, 12, 0, 13, 0}, far, [2]bool{true, false}},
		{"own body", "down", []float32{-1, 0, 0, 0, 1, 0, 1, 1, 0, 1}, far, [2]bool{true, false}},
		{"own tail as it leaves", "down", []float32{0, 0, 1, 0, 1, 1, 0, 1}, far, [2]bool{}},
		{"another's body", "up", []float32{1, 17, 1, 18, 1, 19}, far, [2]bool{true, false}},
		{"head-on into one cell", "left", []float32{6, 20, 5, 20, 4, 20}, far, [2]bool{true, true}},
		{"head-on face to face", "left", []float32{5, 20, 4, 20, 3, 20}, far, [2]bool{true, true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := arenaWithoutBots(t)
			snakes := a.snakes(2)
			a.lay(snakes[0], c.heading, c.body...)
			a.lay(snakes[1], "right", slices.Clone(c.other)...)
			a.step(1)
			if got := [2]bool{a.dead(snakes[0]), a.dead(snakes[1])}; got != c.want {
				t.Errorf("dead: %v, want %v", got, c.want)
			}
		})
	}
}

func TestSnakeRespawnsAfterTwoSecondsWithItsBestScore(t *testing.T) {
	a := arenaWithoutBots(t)
	snake := a.snakes(1)[0]
	a.lay(snake, "right", 21, 0, 22, 0, 23, 0)
	a.serve("apple", 24, 0)
	a.step(2 + respawnSteps - 1)
	if !a.dead(snake) || len(a.body(snake)) > 0 {
		t.Fatal("the snake is back too soon")
	}
	a.step(1)
	if a.dead(snake) || len(a.body(snake)) != 6 || a.score(snake) != (Score{0, 1}) {
		t.Errorf("dead %v, body %v, score %v", a.dead(snake), a.body(snake), a.score(snake))
	}
}

func TestSnakeOfAPlayerWhoLeftDoesNotRespawn(t *testing.T) {
	a := arenaWithoutBots(t)
	snake := a.snakes(1)[0]
	a.lay(snake, "right", 22, 0, 23, 0, 24, 0)
	a.step(1)
	a.room.Leave(a.room.OwnerOf(snake))
	a.step(2 * respawnSteps)
	if n := ecs.NewQuery1[Score](a.world).Count(); n != 0 {
		t.Errorf("%d snakes are left", n)
	}
}

func TestBotsPlayWellFor5000Ticks(t *testing.T) {
	a := newArena(t)
	a.tick(5000)
	bots := ecs.NewQuery1[Score](a.world)
	for bot, score := range bots.All() {
		if score.Best < 15 {
			t.Errorf("the best score of bot %d is %d", bot, score.Best)
		}
	}
	drawn := ecs.NewQuery3[components.NetComponent, components.Position, components.Shape](a.world)
	if bots.Count() != 4 || drawn.Count() != a.world.Len() || a.world.Len() > 20 {
		t.Errorf("%d bots, and %d drawn of %d entities", bots.Count(), drawn.Count(), a.world.Len())
	}
}

func TestFiftySnakesNeverShareACell(t *testing.T) {
	a := newArena(t)
	snakes := a.snakes(50)
	for step := range 200 {
		a.turn(snakes[step%len(snakes)], "up", "left")
		a.tick(ticksAStep)
		taken := map[[2]float32]bool{}
		for snake := range ecs.NewQuery1[Score](a.world).All() {
			for cell := range slices.Chunk(a.body(snake), 2) {
				if taken[[2]float32(cell)] {
					t.Fatalf("step %d: two bodies cover %v", step, cell)
				}
				taken[[2]float32(cell)] = true
			}
		}
		if len(taken) < 30 {
			t.Fatalf("step %d: snakes cover only %d cells", step, len(taken))
		}
	}
}
