package examples_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

// Scoreboard is the Go form of the shooter's Lua component.
type Scoreboard struct{ Red, Blue int32 }

const fire, cooldownTicks, respawnTicks = 1 << 3, 10, 90

// middle is where two roads cross in the middle of the map, on both axes.
const middle = 96

// match is a room of the game in the folder arena. Fighters join red and blue in turn.
type match struct {
	arena
	*components.Builtins
}

func newMatch(t *testing.T) match {
	game, err := tickwire.Load("arena")
	if err != nil {
		t.Fatal(err)
	}
	room, err := game.NewRoom(tickwire.RoomConfig{Seed: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Release)
	return match{arena{t, room, room.World()}, room.Builtins()}
}

// lineUp has no bots, and a living fighter at each of these places on the road to the east and west of the middle.
func lineUp(t *testing.T, places ...float32) (m match, fighters []ecs.Entity) {
	m = newMatch(t)
	m.world.Store("fighters").Clear()
	for range places {
		fighters = append(fighters, m.join())
	}
	m.tick(1)
	for i, x := range places {
		*m.Position.Get(fighters[i]) = components.Position{X: middle + x, Z: middle}
	}
	return m, fighters
}

func (m match) input(fighter ecs.Entity, input components.AgentInput) {
	testkit.NoError(m.T, m.room.SetInput(m.room.OwnerOf(fighter), input))
}

func (m match) wantHealth(fighters []ecs.Entity, want ...int32) {
	m.Helper()
	var got []int32
	for _, fighter := range fighters {
		got = append(got, m.Health.Get(fighter).Current)
	}
	if !slices.Equal(got, want) {
		m.Fatalf("the fighters' health is %v, want %v", got, want)
	}
}

func (m match) scoreboard() Scoreboard {
	return *ecs.NewMap[Scoreboard](m.world).Get(ecs.NewQuery1[Scoreboard](m.world).First())
}

func (m match) in(store string) *ecs.Query {
	return m.world.Query(ecs.Filter{Store: m.world.Store(store)})
}

func (m match) wantPlace(fighter ecs.Entity, x, z float32) {
	m.Helper()
	if p := m.Position.Get(fighter); math.Hypot(float64(p.X-x), float64(p.Z-z)) > 0.01 {
		m.Errorf("the fighter is at %v, want %v, %v", *p, x, z)
	}
}

func TestFighterWalksAsAskedAndStopsAtTheEdge(t *testing.T) {
	m, f := lineUp(t, 0)
	m.input(f[0], components.AgentInput{MoveX: 0.6, MoveY: -0.8})
	m.tick(10)
	m.wantPlace(f[0], middle+1.2, middle-1.6)
	m.input(f[0], components.AgentInput{MoveY: -1})
	m.tick(500)
	m.wantPlace(f[0], middle+1.2, 1.6) // the outer wall is one tile thick
}

// takeCover puts two fighters on either side of a wall that runs from (105, 104) to (105, 109).
func (m match) takeCover(west, east ecs.Entity) {
	*m.Position.Get(west) = components.Position{X: 102, Z: 106.5}
	*m.Position.Get(east) = components.Position{X: 108, Z: 106.5}
}

func TestWallStopsAShotAndHidesWhoIsBehindIt(t *testing.T) {
	m, f := lineUp(t, 0, 5)
	m.takeCover(f[0], f[1])
	view := func() bool { return m.room.Views().Of(m.room.OwnerOf(f[0])).Sees(f[1]) }
	m.input(f[0], components.AgentInput{Yaw: 90, Buttons: fire})
	m.tick(1)
	m.wantHealth(f, 100, 100)
	if end := m.Shape.Get(m.in("tracers").First()).Points[2]; math.Abs(float64(end-105)) > 0.01 || view() {
		t.Errorf("the shot ends at %v; the enemy is seen: %t", end, view())
	}
	m.Position.Get(f[1]).X = 104
	m.tick(cooldownTicks)
	m.wantHealth(f, 100, 80)
	if !view() {
		t.Error("the enemy in front of the wall is not seen")
	}
}

func TestBotReachesAPlayerRoundCover(t *testing.T) {
	m := newMatch(t)
	m.tick(1)
	player := m.join()
	var bots []ecs.Entity
	for e := range ecs.NewQuery1[components.Team](m.world).All() {
		if e != player {
			bots = append(bots, e)
		}
	}
	bot := bots[slices.IndexFunc(bots, func(e ecs.Entity) bool { return m.Team.Get(e).ID != m.Team.Get(player).ID })]
	for _, other := range bots {
		if other != bot {
			m.world.Despawn(other)
		}
	}
	m.tick(1)
	m.takeCover(bot, player)
	m.tick(cooldownTicks)
	m.wantHealth([]ecs.Entity{player}, 100)
	for tick := 0; m.Health.Get(player).Current == 100; tick++ {
		if tick == 90 {
			t.Fatalf("after three seconds the bot is at %v, and has not hit", *m.Position.Get(bot))
		}
		m.tick(1)
	}
}

func TestShotPassesFriendsAndStopsAtTheFirstEnemyAhead(t *testing.T) {
	m, f := lineUp(t, 0, 9, 2, 5, -9, -1)
	m.input(f[0], components.AgentInput{Yaw: 90, Pressed: fire})
	m.tick(2 * cooldownTicks)
	m.wantHealth(f, 100, 100, 100, 80, 100, 100)
	if n := m.in("tracers").Count(); n != 0 {
		t.Errorf("%d tracers are left", n)
	}
}

func TestShotMissesWhatIsAsideOrOutOfRange(t *testing.T) {
	m, f := lineUp(t, 0, 10, 0, -18.7)
	m.input(f[0], components.AgentInput{Yaw: 85, Buttons: fire})
	m.input(f[2], components.AgentInput{Yaw: -90, Buttons: fire})
	m.tick(1)
	m.wantHealth(f, 100, 100, 100, 100)
	if n := m.in("tracers").Count(); n != 2 {
		t.Errorf("%d shots were fired", n)
	}
}

func TestAimLiesOverTheLookAndFireWaitsForTheCooldown(t *testing.T) {
	m, f := lineUp(t, 0, -5)
	m.input(f[0], components.AgentInput{Yaw: 90, Buttons: fire})
	testkit.NoError(t, m.room.SetAim(m.room.OwnerOf(f[0]), components.Aim{Active: true, X: middle - 5, Z: middle}))
	m.tick(cooldownTicks)
	m.wantHealth(f, 100, 80)
	m.tick(1)
	m.wantHealth(f, 100, 60)
	testkit.NoError(t, m.room.SetAim(m.room.OwnerOf(f[0]), components.Aim{}))
	m.tick(cooldownTicks)
	m.wantHealth(f, 100, 60)
}

func TestKillScoresOnceAndTheDeadWaitToRespawn(t *testing.T) {
	m, f := lineUp(t, 0, 5)
	m.input(f[0], components.AgentInput{Yaw: 90, Buttons: fire})
	m.tick(4*cooldownTicks + 1)
	m.input(f[1], components.AgentInput{MoveX: 1, Yaw: -90, Buttons: fire})
	m.tick(respawnTicks - 1)
	m.wantHealth(f, 100, 0)
	if board, x := m.scoreboard(), m.Position.Get(f[1]).X; board != (Scoreboard{Red: 1}) || x != middle+5 {
		t.Errorf("the score is %v, and the body is at %v", board, x)
	}
	m.input(f[0], components.AgentInput{})
	m.tick(2)
	m.wantHealth(f[1:], 100)
}

func TestBotsOfBothTeamsScore(t *testing.T) {
	m := newMatch(t)
	m.tick(1800)
	if board := m.scoreboard(); board.Red < 3 || board.Blue < 3 {
		t.Errorf("after a minute the score is %v", board)
	}
}

func TestEachOfThreeHundredFiringFightersSeesOnlyAFew(t *testing.T) {
	m := newMatch(t)
	var fighters []ecs.Entity
	for i := range 300 {
		fighters = append(fighters, m.join())
		m.input(fighters[i], components.AgentInput{Yaw: float32(i * 37), Buttons: fire})
		m.tick(1)
	}
	m.tick(10)
	seen := 0
	for _, fighter := range fighters {
		view := m.room.Views().Of(m.room.OwnerOf(fighter))
		for _, other := range fighters {
			if other != fighter && view.Sees(other) {
				seen++
			}
		}
	}
	if mean := seen / len(fighters); mean < 2 || mean > 10 {
		t.Errorf("a fighter sees %d others on average", mean)
	}
}

func TestRulesForEveryFighterAreCompiled(t *testing.T) {
	report, err := tickwire.Check(t.Context(), "arena")
	if err != nil || len(report.Warnings) > 0 {
		t.Fatal(err, report.Warnings)
	}
	for _, system := range []string{"walk", "turn", "trigger"} {
		if !slices.ContainsFunc(report.Notes, func(note string) bool { return strings.Contains(note, `"`+system+`" is compiled`) }) {
			t.Errorf("%s is not compiled: %q", system, report.Notes)
		}
	}
}
