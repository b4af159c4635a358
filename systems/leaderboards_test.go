package systems_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

type board = components.Leaderboard

var standings = outbox.Standings{Names: []string{"Cy", "Ann", "Di"}, Scores: []float64{9, 7, 1}, Ranks: map[string]int{"ann": 2}}

func TestEachLeaderboardGetsItsRowsAndItsOwnersRank(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann := g.Admit(systems.Applicant{Account: "ann"})
	objects := []ecs.Entity{
		g.Spawn(board{Board: "xp", Size: 2}), g.Spawn(board{Board: "xp", Size: 1 << 30}, owner{Player: ann}),
		g.Spawn(board{Board: "xp", Size: -1}, owner{Player: ann}), g.Spawn(board{Board: "gold", Size: 3}), g.Spawn(board{}),
	}
	alike(t, g.Outbox().Boards(), []outbox.Board{{Name: "gold", Size: 3}, {Name: "xp", Size: 1000, Accounts: []string{"ann"}}})
	g.Outbox().SetStandings("xp", standings)
	for i, want := range []string{"[Cy Ann] [9 7] 0", "[Cy Ann Di] [9 7 1] 2", "[] [] 2", "[] [] 0"} {
		b := g.Builtins().Leaderboard.Get(objects[i])
		_ = g.note(b.Names, b.Scores, b.Rank)
		g.noted(want)
	}
}

func TestStandingsAreRecordedOnlyIfTheyChangeSomething(t *testing.T) {
	g := startedTown(t, systems.Config{})
	g.Spawn(board{Board: "xp", Size: 2})
	g.Inputs().Enable()
	recorded := func() int { g.Step(1); return len(g.Inputs().Take(nil)) }
	idle := recorded()
	for _, changes := range []bool{true, false} {
		g.Outbox().SetStandings("xp", standings)
		testkit.Equal(t, recorded() > idle, changes)
	}
}

func TestAGamesOwnLeaderboardIsLeftAlone(t *testing.T) {
	type Leaderboard struct{ Board string }
	g := newTown(t, systems.Config{})
	g.Spawn(Leaderboard{"mine"})
	g.start()
	g.Spawn(board{Board: "xp"})
	alike(t, g.Outbox().Boards(), []outbox.Board{{Name: "xp"}})
}
