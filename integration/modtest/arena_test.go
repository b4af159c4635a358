package modtest

import (
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	aimHelper = "aim-helper"
	toggleKey = "<Keyboard>/v"
)

// duel is added to the arena's rules. It sends the computer's fighters home, and has
// the players come to life within range of each other, but not face to face.
const duel = `
World:OnStart(function()
  for bot in World:Query("Bot") do bot:Despawn() end
end)
local placed = {}
World:System("duel", { query = "Position", with = "Gun", without = "Dead", each = function(position, fighter)
  if not placed[fighter.id] then
    placed[fighter.id], position.x, position.z = true, 8 * fighter.Team.id + 84, 96 -- on the road through the middle
  end
end })
`

func arenaFolder(t *testing.T, dir string) testkit.Files {
	t.Helper()
	folder, fsys := testkit.Files{}, os.DirFS("../../examples/arena/"+dir)
	testkit.NoError(t, fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, path)
		folder[path] = string(data)
		return err
	}))
	return folder
}

func serveDuel(t *testing.T) *server {
	t.Helper()
	game := arenaFolder(t, ".")
	game["game.lua"] += duel
	return serve(t, testgame.Load(t, game))
}

// joinWithAimHelper chooses the module that the game offers, which is downloaded first.
func (s *server) joinWithAimHelper(machine frontend.HeadlessConfig) *player {
	s.t.Helper()
	p := s.joinWith(client.Config{Name: "ann"}, machine, ordinaryLine)
	testkit.NoError(s.t, p.Modules().ChooseOffered(aimHelper, nil))
	testkit.Equal(s.t, p.settle(aimHelper).State, frontend.Running)
	return p
}

func (p *player) tap(key string) {
	p.host.Press(key)
	p.server.play(3 * frame)
	p.host.Release(key)
	p.server.play(frame)
}

// awaitDrawn waits until ImGui draws a text.
func (p *player) awaitDrawn(text string) {
	p.server.t.Helper()
	p.server.until(text+" to be drawn", func() bool {
		return slices.ContainsFunc(p.host.Frame().Draws, func(d frontend.Draw) bool { return d.Kind == frontend.DrawText && d.Text == text })
	})
}

func (p *player) element(name string) *ui.Element {
	return ui.Find(p.host.UI(aimHelper).Windows(), name)
}

// ownFighter returns a component of the player's fighter, as its client has it.
func ownFighter[C any](p *player) (component C) {
	values := ecs.NewMap[C](p.World())
	for e, owner := range ecs.NewQuery1[components.Owner](p.World()).All() {
		if value := values.Get(e); value != nil && owner.Player == p.Player() {
			return *value
		}
	}
	p.server.t.Fatalf("the player's fighter has no %T", component)
	return component
}

func TestTheAimHelperAimsAndFiresWhileItIsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveDuel(t)
		ann, bob := s.joinWithAimHelper(frontend.HeadlessConfig{}), s.join("bob")
		health := func() int32 { return ownFighter[components.Health](bob).Current }
		s.play(2 * time.Second)
		testkit.Equal(t, health(), 100)

		ann.tap(toggleKey)
		ann.awaitDrawn("Target: bob")
		s.until("a hit", func() bool { return health() < 100 })
		testkit.Equal(t, ownFighter[components.Aim](ann).X, ownFighter[components.Position](bob).X)

		ann.tap(toggleKey)
		ann.awaitDrawn("Aim helper is off")
		s.play(time.Second)
		left := health()
		s.play(2 * time.Second)
		testkit.Equal(t, health(), left)
		testkit.Equal(t, ownFighter[components.Aim](ann), components.Aim{})
		testkit.Equal(t, ownFighter[components.AgentInput](ann).Buttons, 0)

		ann.tap(toggleKey)
		ann.awaitDrawn("Red 1 : 0 Blue    Health 100")
		bob.awaitDrawn("Red 1 : 0 Blue    Health 0")
		ann.awaitDrawn("Aim helper is on") // the dead are no target
		testkit.Equal(t, len(ann.host.Console())+len(bob.host.Console()), 0)
	})
}

func TestEachToggleOfTheAimHelperIsOneMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		overheard := arenaFolder(t, "modules/"+aimHelper)
		overheard["scripts/server.lua"] += `Network:OnTableReceived(function(message) print(message.enabled) end)`
		s := serveDuel(t)
		ann := s.join("ann", overheard)
		s.join("bob")
		ann.settle(aimHelper)
		testkit.Equal(t, ann.printedSince(0), "false")
		ann.host.Press(toggleKey) // and held
		testkit.Equal(t, ann.printedSince(0), "false; true")
		ann.host.Release(toggleKey)
		testkit.Equal(t, ann.host.UI(aimHelper).Click(ann.element("toggle").ID), true)
		testkit.Equal(t, ann.printedSince(0), "false; true; false")
	})
}

func TestTheAimHelperShowsItsStateInThePlayersLanguage(t *testing.T) {
	for _, want := range []struct{ language, title, off, turnOn, on, turnOff, target string }{
		{"English", "Aim helper", "Aim helper is off", "Turn on (V)", "Aim helper is on", "Turn off (V)", "Target: bob"},
		{"Russian", "Помощник прицеливания", "Помощник выключен", "Включить (V)", "Помощник включён", "Выключить (V)", "Цель: bob"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := serveDuel(t)
			ann := s.joinWithAimHelper(frontend.HeadlessConfig{Language: want.language})
			shows := func(state, button string) ui.Color {
				t.Helper()
				ann.awaitDrawn(state)
				testkit.Equal(t, ann.element("state").Text, state)
				testkit.Equal(t, ann.element("toggle").Text, button)
				return ann.element("state").Style.Color
			}
			colorWhenOff := shows(want.off, want.turnOn)
			testkit.Equal(t, ann.host.UI(aimHelper).Windows()[0].Title, want.title)
			ann.tap(toggleKey)
			if shows(want.on, want.turnOff) == colorWhenOff {
				t.Error("the style sheet has not changed the state's color")
			}
			s.join("bob")
			ann.awaitDrawn(want.target)
		})
	}
}

func TestTheAimHelperRemembersItsSetting(t *testing.T) {
	machine := frontend.HeadlessConfig{Folder: t.TempDir()}
	for _, stateAtStart := range []string{"Aim helper is off", "Target: bob", "Aim helper is off"} {
		synctest.Test(t, func(t *testing.T) {
			s := serveDuel(t)
			s.join("bob")
			ann := s.joinWithAimHelper(machine)
			ann.awaitDrawn(stateAtStart)
			ann.tap(toggleKey)
		})
	}
}

func TestTheArenasControlsReachEveryPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveDuel(t)
		ann, bob := s.join("ann"), s.join("bob")
		testkit.Equal(t, ann.settle("controls").FromGame, true)
		s.play(time.Second)
		ann.host.MoveMouse(1900, 540) // to the right, where bob is
		ann.host.Press("<Mouse>/leftButton")
		bob.awaitDrawn("Red 1 : 0 Blue    Health 0")
		ann.host.Press("<Keyboard>/w")
		s.until("a walk up the screen", func() bool { return ownFighter[components.Position](ann).Z > 96+3 })
	})
}
