package systems_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type (
	net      = components.NetComponent
	position = components.Position
	health   = components.Health
	owner    = components.Owner
	parent   = components.Parent
)

// game is a room that keeps what an observer saw in the last tick, its log, and
// the notes that a test's rules take.
type game struct {
	*systems.Room
	t          *testing.T
	log        strings.Builder
	notes      []string
	results    []systems.Result
	departures []systems.Departure
	heard      map[ecs.Entity][]systems.Notification
}

func newGame(t *testing.T, config systems.Config) *game {
	g := &game{t: t}
	config.Logger = slog.New(slog.NewTextHandler(&g.log, nil))
	g.Room = systems.NewRoom(config)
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

func (g *game) start() { g.t.Helper(); testkit.NoError(g.t, g.Start()) }

func (g *game) tick(n int) {
	g.t.Helper()
	for range n {
		testkit.NoError(g.t, g.Tick())
	}
}

func (g *game) spawn(values ...any) ecs.Entity {
	g.t.Helper()
	e, err := g.World().Spawn(nil, values...)
	testkit.NoError(g.t, err)
	return e
}

// join admits a guest, or a player with an identity.
func (g *game) join(identity string) ecs.Entity {
	g.t.Helper()
	e, err := g.Join(systems.Applicant{Name: "player", Identity: identity})
	testkit.NoError(g.t, err)
	return e
}

func (g *game) health(e ecs.Entity) *health { return g.Builtins().Health.Get(e) }

func (g *game) system(name string, run func() error) {
	g.t.Helper()
	testkit.NoError(g.t, g.AddSystem(systems.Func(name, func(*systems.Tick) error { return run() })))
}

// command declares a command for players that has no parameters.
func (g *game) command(name string, run func(player ecs.Entity) error) {
	g.t.Helper()
	testkit.NoError(g.t, g.AddCommand(systems.Command{Name: name, From: systems.FromPlayer,
		Run: func(_ ecs.Record, player ecs.Entity) error { return run(player) }}))
}

// ask runs a player's command in a tick of its own, and returns its outcome.
func (g *game) ask(player ecs.Entity, name string, params ecs.Fields) error {
	g.t.Helper()
	g.Submit(player, systems.Request{Name: name, Params: params})
	g.tick(1)
	testkit.Equal(g.t, len(g.results), 1)
	return g.results[0].Err
}

// note returns nil, so that it can end a rule.
func (g *game) note(words ...any) error {
	g.notes = append(g.notes, strings.TrimSpace(fmt.Sprintln(words...)))
	return nil
}

// noted checks the notes taken since the last call.
func (g *game) noted(want ...string) {
	g.t.Helper()
	testkit.Equal(g.t, fmt.Sprintf("%q", g.notes), fmt.Sprintf("%q", want))
	g.notes = nil
}

// alike compares values as they print, which suits slices and maps.
func alike[T any](t *testing.T, got, want T) {
	t.Helper()
	testkit.Equal(t, fmt.Sprint(got), fmt.Sprint(want))
}
