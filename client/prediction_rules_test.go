package client_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// joinWithModule joins a player who runs a module with these scripts.
func (r *shootingRange) joinWithModule(files testkit.Files) (*shooter, *frontend.Headless) {
	host := frontend.NewHeadless(frontend.HeadlessConfig{})
	s := r.join(steadyLine, client.Config{Host: host})
	files["module.json"] = fmt.Sprintf(`{"Name": "test", "Version": "1.0.0", "IsReflex": %t}`, files["scripts/server.lua"] != "")
	testkit.NoError(r.t, s.Modules().Add(testgame.Module(r.t, files), nil))
	r.play(2 * time.Second)
	return s, host
}

func TestTheClientPredictsWithTheInputThatServerLuaSets(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s, host := r.joinWithModule(testkit.Files{
			"scripts/main.lua": "",
			"scripts/server.lua": `AgentInput:SetMoveDirection(0, 1)
				Events:On("planted", function() AgentInput:Release() end)`,
		})
		wantUp := func(when string) {
			corrections := s.Stats().Corrections
			s.set(components.AgentInput{MoveX: -1, MoveY: -1})
			s.light() // The module leaves the buttons to the player.
			r.play(soon)
			testkit.Equal(t, s.heard[thing{"lit", s.flares}], 1)
			for range 60 {
				if r.play(time.Millisecond); s.body().Now.X != s.body().Before.X || s.body().Now.Y <= s.body().Before.Y {
					t.Fatalf("%s, the body is %+v; the console has %q", when, s.body(), host.Console())
				}
			}
			testkit.Equal(t, s.Stats().Corrections, corrections)
		}
		wantUp("at first")
		r.reload(6)
		r.play(time.Second)
		wantUp("after a reload")
		s.line.Cut(transport.Both, 12*time.Second)
		r.play(25 * time.Second)
		testkit.Equal(t, s.Stats().Reconnects, 1)
		wantUp("after a reconnect")

		s.plant()
		r.play(time.Second)
		if body := s.body(); body.Now.X >= body.Before.X || body.Now.Y >= body.Before.Y {
			t.Errorf("after the release, the body is %+v", body)
		}
		r.settle()
	})
}

func TestAModuleHearsAPredictedNotificationAtOnceAndOnce(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s, host := r.joinWithModule(testkit.Files{
			"scripts/main.lua": `Events:On("bang", function(serial, gun) print("bang " .. serial .. " of " .. gun.Gun.shots) end)`,
		})
		for _, outage := range []time.Duration{0, 300 * time.Millisecond} {
			before := len(host.Console())
			s.line.Cut(transport.Up, outage)
			s.tap()
			r.play(soon)
			testkit.Equal(t, len(host.Console()), before+1)
			r.play(2 * time.Second)
		}
		testkit.Equal(t, len(host.Console()), 2)
		testkit.Contains(t, host.Console()[0], "bang 1 of 1")
		testkit.Contains(t, host.Console()[1], "bang 2 of 2")
	})
}

func TestTheSpawnOfAnUnsentAssetWaitsQuietlyForTheServer(t *testing.T) {
	for _, overrides := range []string{"", "NetComponent = {}"} {
		withFiles(t, testkit.Files{
			"game.lua":         rangeGame,
			"assets/mine.json": `{"components": {"NetComponent": {}, "Position": {"y": 7}, "Rocket": {}}}`,
			"predicted.lua": `Commands:Define("lay", { from = "player", params = { kind = "string" }, run = function(params, player)
				local it = World:Spawn(params.kind, { Owner = { player = player }, ` + overrides + ` })
				it.Rocket.serial, it.Position.x = 1, it.Position.y + 1
				World:Spawn({ NetComponent = {}, Owner = { player = player }, Flag = { serial = 1 } })
				Players:NotifyOne(player, "planted", 1)
			end })`,
		}, func(t *testing.T, r *shootingRange) {
			s := r.join(steadyLine, client.Config{})
			s.send("lay", map[string]any{"kind": "mine"})
			if r.play(soon); len(s.shown) != 1 || s.shown[thing{"Flag", 1}].ID == ecs.None {
				t.Errorf("at first, %v is shown", s.shown)
			}
			r.settle()
			s.wantOnce("planted", "Flag", 1)
			if mine := s.shown[thing{"Rocket", 1}]; mine.Now.X != 8 || mine.ID != mine.Server || s.Stats().Corrections != 0 {
				t.Errorf("the mine is %+v; %+v\n%s", mine, s.Stats(), r.log.String())
			}
		})
	}
}

func TestAReloadThatRemovesThePredictedRulesIsNoCorrection(t *testing.T) {
	withRange(t, func(t *testing.T, r *shootingRange) {
		s := r.join(steadyLine, client.Config{})
		s.set(components.AgentInput{MoveX: -0.37})
		r.play(time.Second)
		delete(r.files, "predicted.lua")
		r.reread()
		r.play(time.Second)
		if s.Predictor() != nil || s.Stats().Corrections != 0 {
			t.Errorf("%+v\n%s", s.Stats(), r.log.String())
		}
	})
}

func TestARefusedCommandShowsOnlyWhatTheServerKeeps(t *testing.T) {
	const (
		refuse = `for _, gun in player:Owned("Gun") do if gun.cooldown > 0 then return false, "jammed" end end `
		spawn  = `World:Spawn({ NetComponent = {}, Owner = { player = player }, Flag = { serial = 1 } }) `
	)
	for body, kept := range map[string]int{refuse + spawn: 0, spawn + refuse: 1} { // A refusal keeps its edits.
		withFiles(t, testkit.Files{
			"game.lua":      rangeGame,
			"predicted.lua": `Commands:Define("plant", { from = "player", run = function(_, player) ` + body + ` end })`,
		}, func(t *testing.T, r *shootingRange) {
			s := r.join(steadyLine, client.Config{})
			var outcome error
			s.send("jam", nil) // Only the server runs this, so the client expects success.
			testkit.NoError(t, s.Send("plant", nil, func(err error) { outcome = err }))
			r.play(soon)
			testkit.Equal(t, len(s.shown), 1)
			for end := time.Now().Add(time.Second); outcome == nil && time.Now().Before(end); {
				r.play(time.Millisecond)
			}
			testkit.ErrorContains(t, outcome, "jammed")
			testkit.Equal(t, len(s.shown), kept)
			r.settle()
			testkit.Equal(t, len(s.ids[thing{"Flag", 1}]), 1)
		})
	}
}
