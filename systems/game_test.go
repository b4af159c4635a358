package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/systems"
)

type (
	net      = components.NetComponent
	position = components.Position
	health   = components.Health
	owner    = components.Owner
	parent   = components.Parent
)

// game is a room that keeps what an observer saw in the last tick, and
// the notes that a test's rules take.
type game struct {
	*testroom.Room
	notes      []string
	results    []systems.Result
	departures []systems.Departure
	heard      map[ecs.Entity][]systems.Notification
}

func newGame(t *testing.T, config systems.Config) *game {
	g := &game{Room: testroom.New(t, config)}
	g.Attach(g)
	return g
}

func (g *game) Intake() {}

func (g *game) Observe() {
	g.results = append(g.results[:0], g.Results()...)
	g.departures = append(g.departures[:0], g.Departures()...)
	g.heard = map[ecs.Entity][]systems.Notification{}
	for _, player := range g.Players() {
		for _, n := range g.Notifications(player) {
			g.heard[player] = append(g.heard[player], *n)
		}
	}
}

func (g *game) start() { g.T.Helper(); testkit.NoError(g.T, g.Start()) }

// join admits a guest, or a player with an identity.
func (g *game) join(identity string) ecs.Entity {
	g.T.Helper()
	return g.Admit(systems.Applicant{Name: "player", Identity: identity})
}

func (g *game) health(e ecs.Entity) *health { return g.Builtins().Health.Get(e) }

func (g *game) system(name string, run func() error) {
	g.T.Helper()
	testkit.NoError(g.T, g.AddSystem(systems.Func(name, func(*systems.Tick) error { return run() })))
}

// command declares a command for players that has no parameters.
func (g *game) command(name string, run func(player ecs.Entity) error) {
	g.T.Helper()
	testkit.NoError(g.T, g.AddCommand(systems.Command{Name: name, From: systems.FromPlayer,
		Run: func(_ ecs.Record, player ecs.Entity) error { return run(player) }}))
}

// ask runs a player's command in a tick of its own, and returns its outcome.
func (g *game) ask(player ecs.Entity, name string, params ecs.Fields) error {
	g.T.Helper()
	g.Submit(player, systems.Request{Name: name, Params: params})
	g.Step(1)
	testkit.Equal(g.T, len(g.results), 1)
	return g.results[0].Err
}

// note returns nil, so that it can end a rule.
func (g *game) note(words ...any) error {
	g.notes = append(g.notes, strings.TrimSpace(fmt.Sprintln(words...)))
	return nil
}

// noted checks the notes taken since the last call.
func (g *game) noted(want ...string) {
	g.T.Helper()
	testkit.Equal(g.T, fmt.Sprintf("%q", g.notes), fmt.Sprintf("%q", want))
	g.notes = nil
}

// alike compares values as they print, which suits slices and maps.
func alike[T any](t testing.TB, got, want T) {
	t.Helper()
	testkit.Equal(t, fmt.Sprint(got), fmt.Sprint(want))
}
