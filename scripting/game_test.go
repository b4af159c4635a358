package scripting_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// A setup is a game to run in a real room.
type setup struct {
	script       string
	mods         []string
	modules      map[string]string
	instructions int
	room         systems.Config
	inGo         func(*systems.Room) error // between Load and Link
}

// A game also observes its room, as the replicator does.
type game struct {
	*testroom.Room
	instance *scripting.Instance
	printed  []string
	results  []error
	heard    map[ecs.Entity][]string
	left     []string
}

func (s setup) compile() (*scripting.Program, error) {
	entries := []scripting.Source{{Name: "game.lua", Text: s.script}}
	for n, mod := range s.mods {
		entries = append(entries, scripting.Source{Name: fmt.Sprintf("mod%d.lua", n+1), Text: mod})
	}
	return scripting.Compile(entries, func(name string) (scripting.Source, error) {
		if text, found := s.modules[name]; found {
			return scripting.Source{Name: name + ".lua", Text: text}, nil
		}
		return scripting.Source{}, errors.New("no such script")
	})
}

func (s setup) try(t *testing.T) (*game, error) {
	g := &game{Room: testroom.New(t, s.room), heard: map[ecs.Entity][]string{}}
	g.Attach(g)
	program, err := s.compile()
	if err != nil {
		return g, err
	}
	config := scripting.Config{Instructions: s.instructions, Print: func(line string) {
		g.printed = append(g.printed, strings.ReplaceAll(line, "\t", " "))
	}}
	if g.instance, err = program.Load(g.Room.Room, config); err != nil {
		return g, err
	}
	t.Cleanup(g.instance.Close)
	if s.inGo != nil {
		testkit.NoError(t, s.inGo(g.Room.Room))
	}
	if err := g.instance.Link(); err != nil {
		return g, err
	}
	return g, g.Start()
}

func (s setup) start(t *testing.T) *game {
	t.Helper()
	g, err := s.try(t)
	testkit.NoError(t, err)
	return g
}

func start(t *testing.T, script string) *game {
	t.Helper()
	return setup{script: script}.start(t)
}

func (g *game) Intake() {}

func (g *game) Observe() {
	for _, result := range g.Results() {
		g.results = append(g.results, result.Err)
	}
	for _, player := range g.Players() {
		for _, n := range g.Notifications(player) {
			g.heard[player] = append(g.heard[player], fmt.Sprint(n.Name, " ", n.Data))
		}
	}
	for _, departure := range g.Departures() {
		g.left = append(g.left, departure.Reason)
	}
}

func (g *game) ticks(n int) *game {
	g.T.Helper()
	g.Step(n)
	return g
}

func (g *game) join(name string) ecs.Entity {
	g.T.Helper()
	return g.Admit(systems.Applicant{Name: name})
}

// ask sends a player's command, ticks, and returns what the player is told.
func (g *game) ask(player ecs.Entity, name string, params ecs.Fields) error {
	g.Submit(player, systems.Request{Name: name, Params: params})
	_ = g.Tick() // a fault of the game reaches the player as a refusal
	return g.results[len(g.results)-1]
}

// wantPrinted checks the lines since its last call, joined by "; ".
func (g *game) wantPrinted(want string) {
	g.T.Helper()
	if got := strings.Join(g.printed, "; "); got != want {
		g.T.Errorf("printed: %s\n   want: %s", got, want)
	}
	g.printed = nil
}
