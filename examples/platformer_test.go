package examples_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const jump = 1 << 0

// A runner plays a hero of the game in the folder platformer, through its input alone.
type runner struct {
	arena
	hero ecs.Entity
}

func newRunner(t *testing.T) runner {
	room, err := testgame.LoadDir(t, "platformer").NewRoom(tickwire.RoomConfig{Seed: 1})
	testkit.NoError(t, err)
	t.Cleanup(room.Release)
	return arena{t, room, room.World()}.runner()
}

func (a arena) runner() runner {
	r := runner{a, a.join()}
	r.tick(5)
	return r
}

func (r runner) at() components.Position { return *r.room.Builtins().Position.Get(r.hero) }

func (r runner) stands() bool { return ecs.NewMap[components.Touching](r.world).Get(r.hero).Below }

func (r runner) points() int32 {
	type Score struct{ Points int32 }
	return ecs.NewMap[Score](r.world).Get(r.hero).Points
}

// hold gives the same input until a condition holds, for ten seconds at most.
func (r runner) hold(input components.AgentInput, until func() bool) {
	r.Helper()
	testkit.NoError(r.T, r.room.SetInput(r.room.OwnerOf(r.hero), input))
	for range 300 {
		if r.tick(1); until() {
			return
		}
	}
	r.Fatalf("the hero is stuck at %v", r.at())
}

func (r runner) runTo(x float32) {
	r.Helper()
	r.hold(components.AgentInput{MoveX: 1}, func() bool { return r.at().X >= x })
}

// leap runs to one place and jumps, steers on as far as another, and lands.
func (r runner) leap(from, to float32) {
	r.Helper()
	r.runTo(from)
	r.hold(components.AgentInput{MoveX: 1, Buttons: jump, Pressed: jump}, func() bool { return r.at().X >= to })
	r.hold(components.AgentInput{Buttons: jump}, r.stands)
}

// awaitPhase waits for a moment in the round of a lift or a bee that takes so many ticks.
func (r runner) awaitPhase(phase, round uint64) {
	r.Helper()
	r.hold(components.AgentInput{}, func() bool { return r.room.Now().Number%round == phase })
}

func TestPlatformersLevelCanBeFinished(t *testing.T) {
	r := newRunner(t)
	start := r.at()
	r.leap(11, 14)
	r.leap(21, 25.5) // over water
	r.leap(27.5, 32) // over spikes
	r.runTo(36)

	r.awaitPhase(170, 180) // the ferry is about to arrive
	r.runTo(38)
	r.hold(components.AgentInput{}, func() bool { return r.at().X > 46 })
	r.leap(46, 49.5)
	r.awaitPhase(100, 120) // the bee comes closer
	r.leap(50.3, 54.5)
	r.runTo(60)
	r.awaitPhase(150, 160) // the lift is level with the ground
	r.runTo(62)
	r.hold(components.AgentInput{}, func() bool { return r.at().Y > 13 })
	r.leap(62, 65)

	r.leap(72, 76)
	r.leap(78, 82)
	r.awaitPhase(105, 120) // the second bee is low
	r.leap(84.5, 89)
	before := r.points()
	r.runTo(95) // over the spring
	r.hold(components.AgentInput{MoveX: 1}, func() bool { return r.at().X < 90 })
	if r.at().X != start.X || before < 8 || r.points() < before+10 {
		t.Errorf("the hero is at %v, and had %d points before the goal and %d after it", r.at(), before, r.points())
	}
}

func TestHeroJumpsHigherWithTheKeyHeldAndNotInMidAir(t *testing.T) {
	r := newRunner(t)
	ground := r.at().Y
	height := func(buttons int32) (most float32) {
		rise := func() { most = max(most, r.at().Y-ground) }
		falls := func() bool { rise(); return r.room.Builtins().Velocity.Get(r.hero).Y < 0 }
		r.hold(components.AgentInput{Buttons: buttons, Pressed: jump}, falls)
		r.hold(components.AgentInput{Buttons: buttons, Pressed: jump}, func() bool { rise(); return r.stands() })
		return most
	}
	if tapped, held := height(0), height(jump); tapped < 1 || tapped > 2 || held < 3 || held > 3.5 {
		t.Errorf("a tap jumps %v tiles, and a held key %v", tapped, held)
	}
}

func TestHazardsSendAHeroBackToItsCheckpoint(t *testing.T) {
	for _, c := range []struct {
		hazard     string
		from, back float32
	}{{"the spikes", 27, 5.5}, {"the water", 20, 5.5}, {"the bee", 50, 5.5}, {"the water after the flag", 33, 35}} {
		r := newRunner(t)
		r.awaitPhase(60, 180) // the ferry is away
		r.room.Builtins().Position.Get(r.hero).X = c.from
		last := c.from
		r.hold(components.AgentInput{MoveX: 1}, func() bool {
			before := last
			last = r.at().X
			return last < before-1
		})
		if last != c.back {
			t.Errorf("%s sent the hero to %v, want %v", c.hazard, last, c.back)
		}
	}
}

func TestCoinGoesToOneOfTwoHeroesAndGrowsAgain(t *testing.T) {
	ann := newRunner(t)
	bob := ann.runner()
	for _, r := range []runner{ann, bob} {
		*r.room.Builtins().Position.Get(r.hero) = components.Position{X: 8.5, Y: 10.5}
	}
	ann.tick(440)
	testkit.Equal(t, ann.points()+bob.points(), 1)
	testkit.Equal(t, ann.at(), bob.at())
	ann.tick(20)
	testkit.Equal(t, ann.points()+bob.points(), 2)
}

func TestPlatformerPassesTheCheck(t *testing.T) {
	report, err := tickwire.Check(t.Context(), "platformer")
	if err != nil || len(report.Warnings) > 0 {
		t.Fatal(err, report.Warnings)
	}
}
