package netsync_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// lurk returns a spy's frames in a game in which an enemy hides behind a wall, moves there as the seed says, and
// steps out at the same place in each game. Later it hides again, until a tile of the wall is opened.
func lurk(t *testing.T, config systems.Config, seed uint64) [][]byte {
	f := &fog{game: newGame(t, config, netsync.Config{})}
	dossiers, random := ecs.NewMap[Dossier](f.world), rand.New(rand.NewPCG(seed, 3))
	m, err := f.Maps().New(200, 40, space.MapOptions{})
	testkit.NoError(t, err)
	for y := range 20 {
		testkit.NoError(t, m.SetSolid(10, float64(y), true))
	}
	f.spy, f.rival = f.join(), f.join()
	f.Stall(f.spy)
	enemy := f.Spawn(net{}, owner{Player: f.rival.Player()}, position{X: 12, Y: 5}, components.Sight{Radius: 5}, Dossier{})
	f.Spawn(net{}, owner{Player: f.spy.Player()}, position{X: 5.5, Y: 10.5}, components.Sight{Radius: 30}, Dossier{Suspect: enemy})
	for tick := range 120 {
		at, isOut := position{X: 11 + 140*random.Float32()*random.Float32(), Y: 15 * random.Float32()}, true
		switch {
		case tick >= 40 && tick < 60:
			at = position{X: 11 - float32(tick-40)/8, Y: 25}
		case tick >= 100:
			at = position{X: 12, Y: 10.5}
			testkit.NoError(t, m.SetSolid(10, 10, false))
		default:
			isOut = false
			spark := f.Spawn(net{}, at)
			testkit.NoError(t, f.NotifyAbout(spark, "bang", random.Float64()))
			f.Despawn(spark)
		}
		*f.Builtins().Position.Get(enemy), dossiers.Get(enemy).Open = at, int32(at.X)
		testkit.NoError(t, f.NotifyAbout(enemy, "footstep", float64(at.Y)))
		testkit.NoError(t, f.NotifyAll("rumour", enemy))
		f.Step(1)
		f.record()
		if config.LineOfSight && f.Sees(f.spy.Player(), enemy) != isOut {
			t.Fatalf("seed %d: in tick %d at %v, the enemy is seen: %v", seed, tick, at, !isOut)
		}
	}
	return f.frames
}

func TestAClientsFramesDoNotChangeWithHowAnEnemyMovesBehindAWall(t *testing.T) {
	lineOfSight, sight := systems.Config{LineOfSight: true}, systems.Config{Sight: true}
	want := lurk(t, lineOfSight, 0)
	for seed := range uint64(6) {
		testkit.DeepEqual(t, lurk(t, lineOfSight, 1+seed), want)
	}
	if reflect.DeepEqual(lurk(t, sight, 0), lurk(t, sight, 1)) {
		t.Error("the frames are the same even when walls hide nothing")
	}
}

func TestTouchingDoesNotNameWhatIsBehindAWall(t *testing.T) {
	g := newGame(t, systems.Config{LineOfSight: true}, netsync.Config{})
	m, err := g.Maps().New(20, 20, space.MapOptions{})
	testkit.NoError(t, err)
	p := g.join()
	enemy := g.Spawn(net{}, position{X: 12.5, Y: 10.5}, components.Collider{Width: 1, Group: 1, Hits: -1})
	aura := g.Spawn(net{}, owner{Player: p.Player()}, position{X: 8.5, Y: 10.5}, components.Sight{Radius: 30},
		components.Collider{Width: 10, Response: components.Pass, Group: 1, Hits: -1}, components.Touching{})
	for _, isSolid := range []bool{true, false, true} {
		testkit.NoError(t, m.SetSolid(10, 10, isSolid))
		g.Step(2)
		testkit.DeepEqual(t, g.Builtins().Touching.Get(aura).Entities, []ecs.Entity{enemy})
		told := ecs.NewMap[components.Touching](p.World()).Get(aura).Entities
		testkit.Equal(t, slices.Contains(told, enemy), !isSolid)
	}
}
