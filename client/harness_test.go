package client_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/transport"
)

// The harness runs a real server and real clients in memory. Use it inside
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

func luaGame(t *testing.T, source string) *tickwire.Game {
	t.Helper()
	game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": {Data: []byte(source)}}, "test")
	check(t, err)
	return game
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type server struct {
	*tickwire.Server
	t        *testing.T
	listener atomic.Pointer[transport.MemoryListener]
	config   tickwire.ServerConfig
	log      logBook
	stop     func() error // returns what Run did
}

// serve runs a game until the test ends. Changes apply to the server's settings.
func serve(t *testing.T, game *tickwire.Game, changes ...func(*tickwire.ServerConfig)) *server {
	t.Helper()
	s := &server{t: t}
	s.config.Logger = s.log.logger()
	for _, change := range changes {
		change(&s.config)
	}
	check(t, s.start(game))
	return s
}

// start runs a game at the server's address, which an earlier one must have left.
func (s *server) start(game *tickwire.Game) error {
	listener, config := transport.NewMemoryListener(), s.config
	if config.Listener == nil {
		config.Listener = listener
	}
	running, err := tickwire.NewServer(game, config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error)
	go func() { result <- running.Run(ctx) }()
	stop := sync.OnceValue(func() error { cancel(); return <-result })
	s.Server, s.stop = running, stop
	s.listener.Store(listener)
	s.t.Cleanup(func() { _ = stop() })
	return nil
}

func (s *server) Dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	return s.listener.Load().Dial(ctx, url)
}

type player struct {
	*client.Client
	*cable
	t        *testing.T
	log      logBook
	statuses []client.Status
}

func (s *server) join(config client.Config) *player {
	s.t.Helper()
	return s.joinRoom("main", config)
}

func (s *server) joinRoom(room string, config client.Config) *player {
	s.t.Helper()
	p, err := s.tryRoom(room, config)
	check(s.t, err)
	return p
}

func (s *server) tryRoom(room string, config client.Config) (*player, error) {
	p := &player{cable: &cable{to: s.Dial}, t: s.t}
	config.Logger = p.log.logger()
	config.OnStatus = func(status client.Status) { p.statuses = append(p.statuses, status) }
	var err error
	if p.Client, err = client.Join(s.t.Context(), p.dial, "tickwire://memory/"+room, config); err == nil {
		s.t.Cleanup(p.Close)
	}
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

func (p *player) until(done func() bool) { p.t.Helper(); check(p.t, p.follow(done)) }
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
	check(p.t, p.Send(name, params, func(err error) { outcome = err }))
	return &outcome
}

func (p *player) count() int { return count(p.World()) }

func count(world *ecs.World) (n int) {
	for _, counter := range ecs.NewQuery1[Counter](world).All() {
		n += int(counter.N)
	}
	return n
}

func wantFarewell(t *testing.T, err error, code client.Code, reason string) {
	t.Helper()
	if got, is := errors.AsType[*client.ServerError](err); !is || got.Code != code || !strings.Contains(got.Reason, reason) {
		t.Errorf("got %#v (%[1]v), want %v: %s", err, code, reason)
	}
}

// A cable is a dialer whose connections a test can cut or tamper with.
type cable struct {
	to transport.Dialer

	mutex    sync.Mutex
	newest   transport.Conn
	down, up filter
}

// A filter returns the frame to pass on, or nil to lose it.
type filter func(frame []byte) []byte

func lose([]byte) []byte { return nil }

func (c *cable) dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	conn, err := c.to(ctx, url)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.newest = conn
	return tapped{conn, c}, nil
}

func (c *cable) cut() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.newest.Abort()
}

// tamper filters the frames to the client and those from it. Nil lets all pass.
func (c *cable) tamper(down, up filter) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.down, c.up = down, up
}

func (c *cable) pass(f *filter, frame []byte) []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if *f == nil {
		return frame
	}
	return (*f)(frame)
}

type tapped struct {
	transport.Conn
	cable *cable
}

func (c tapped) ReadFrame(limit int) (frame []byte, err error) {
	for frame == nil && err == nil {
		if frame, err = c.Conn.ReadFrame(limit); err == nil {
			frame = c.cable.pass(&c.cable.down, frame)
		}
	}
	return frame, err
}

func (c tapped) WriteFrame(frame []byte) error {
	if frame = c.cable.pass(&c.cable.up, frame); frame == nil {
		return nil
	}
	return c.Conn.WriteFrame(frame)
}

type logBook struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *logBook) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *logBook) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(p)
}

func (l *logBook) count(text string) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return strings.Count(l.text.String(), text)
}
