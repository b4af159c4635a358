package client_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// These tests run a real server and real clients in memory. They do so inside
// synctest.Test, which also fails a test that leaves a goroutine behind.

const joinURL = "tickwire://memory/main"

const counterGame = `
World:Component("Counter", { n = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Counter = {} }) end)
Players:OnJoin(function(player, options)
  if options and options.banned then return false, "not you" end
  Players:NotifyOne(player, "hello", player.Player.name)
end)
local function define(name, params, run) Commands:Define(name, { from = "player", params = params, run = run }) end
define("add", { n = { type = "int", default = 1 } }, function(params)
  if params.n < 0 then return false, "only upwards" end
  local counter = World:First("Counter").Counter
  counter.n = counter.n + params.n
end)
define("shout", {}, function()
  local e = World:First("Counter")
  e.Counter.n = 100
  e:Notify("first", { loud = true })
  Players:Notify("second")
end)
define("kick", { who = "entity" }, function(params) Players:Kick(params.who, "be nice") end)
define("finish", {}, function() Room:Close("game over") end)
`

type Counter struct{ N int32 }

type server struct{ *testgame.Server }

// serve runs a game until the test ends. Changes apply to the server's settings.
func serve(t *testing.T, game *tickwire.Game, changes ...func(*tickwire.ServerConfig)) *server {
	t.Helper()
	var config tickwire.ServerConfig
	for _, change := range changes {
		change(&config)
	}
	return &server{testgame.Serve(t, game, config)}
}

type player struct {
	*client.Client
	*cable
	t        testing.TB
	log      testkit.Log
	statuses []client.Status
}

func (s *server) join(config client.Config) *player {
	s.T.Helper()
	return s.joinRoom("main", config)
}

func (s *server) joinRoom(room string, config client.Config) *player {
	s.T.Helper()
	p, err := s.tryRoom(room, config)
	testkit.NoError(s.T, err)
	return p
}

func (s *server) tryRoom(room string, config client.Config) (*player, error) {
	p := &player{cable: &cable{to: s.Dial}, t: s.T}
	config.Logger = p.log.Logger()
	config.OnStatus = func(status client.Status) { p.statuses = append(p.statuses, status) }
	var err error
	p.Client, err = s.TryJoin(p.dial, room, config)
	return p, err
}

// follow calls Next until done or an error, for at most five minutes.
func (p *player) follow(done func() bool) (err error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), 5*time.Minute)
	defer cancel()
	for err == nil && !done() {
		err = p.Next(ctx)
	}
	return err
}

func (p *player) until(done func() bool) { p.t.Helper(); testkit.NoError(p.t, p.follow(done)) }
func (p *player) settle()                { p.t.Helper(); p.until(func() bool { return p.Pending() == 0 }) }
func (p *player) end() error             { return p.follow(func() bool { return false }) }

func (p *player) ticks(n uint64) {
	p.t.Helper()
	last := p.Replica().Tick() + n
	p.until(func() bool { return p.Replica().Tick() >= last })
}

// send returns where the outcome will be.
func (p *player) send(name string, params map[string]any) *error {
	p.t.Helper()
	outcome := errors.New("no outcome yet")
	testkit.NoError(p.t, p.Send(name, params, func(err error) { outcome = err }))
	return &outcome
}

func (p *player) count() int { return count(p.World()) }

func count(world *ecs.World) (n int) {
	for _, counter := range ecs.NewQuery1[Counter](world).All() {
		n += int(counter.N)
	}
	return n
}

func wantFarewell(t testing.TB, err error, code client.Code, reason string) {
	t.Helper()
	if got, is := errors.AsType[*client.ServerError](err); !is || got.Code != code || !strings.Contains(got.Reason, reason) {
		t.Errorf("got %#v (%[1]v), want %v: %s", err, code, reason)
	}
}
