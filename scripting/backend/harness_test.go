package backend_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
)

const second = 30 // ticks

// In this game every player has an agent at the origin that sees 10 units far.
const gameScript = `
World:Component("Purse", { coins = { type = "int", send = "owner" }, luck = { type = "int", send = "never" }, rank = "int" })
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = { name = player.Player.name }, Owner = { player = player },
    Position = {}, Sight = { radius = 10 }, Purse = { coins = 7, luck = 8, rank = 9 } })
end)
for name, from in pairs({ say = "player", whisper = "reflex", decree = "server" }) do
  Commands:Define(name, { from = from, params = { text = "string" }, run = function(params) print(params.text) end })
end
Commands:Define("poke", { from = "player", params = { target = "entity" }, run = function() print("poked") end })
`

// A server is a real room with a replicator and a host, ticked by hand.
type server struct {
	*systems.Room
	t          *testing.T
	files      fstest.MapFS
	game       *tickwire.Game
	replicator *netsync.Replicator
	host       *backend.Supervisor
	pool       *backend.Pool
	players    []*player
	printed    []string // by the game
}

// serve runs a test in virtual time, where a compilation is over by the next tick.
func serve(t *testing.T, config backend.Config, test func(*server)) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{t: t, files: fstest.MapFS{"game.lua": {Data: []byte(gameScript)}}}
		game, err := tickwire.LoadFS(s.files, "test")
		s.must(err)
		s.game = game
		game.Settings.Visibility, game.Settings.KeepPlayers = "sight", true
		s.Room, err = game.NewRoom(tickwire.RoomConfig{Print: func(line string) { s.printed = append(s.printed, line) }})
		s.must(err)
		s.replicator = netsync.New(s.Room, netsync.Config{})
		if config.Pool == nil {
			config.Pool = backend.NewPool(0)
		}
		s.pool = config.Pool
		s.host = backend.New(s.Room, s.replicator.OpenMail(), config)
		defer func() {
			s.Release()
			equal(t, s.pool.Instances(), 0)
		}()
		test(s)
	})
}

var anything = backend.Config{Uploads: backend.Any}

func (s *server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) tick(n int) {
	s.t.Helper()
	for range n {
		s.must(s.Tick())
		synctest.Wait()
		for _, p := range s.players {
			p.read()
		}
	}
}

func (s *server) spawn(values ...any) ecs.Entity {
	s.t.Helper()
	e, err := s.World().Spawn(nil, values...)
	s.must(err)
	return e
}

// A player is a client that keeps what it has been told.
type player struct {
	*stepclient.Peer
	server   *server
	deaf     bool   // it reads no frames
	instance uint32 // of its last upload
	heard    []modmsg.Message
}

func (s *server) join(name string) *player {
	p := &player{server: s, Peer: stepclient.Join(s.replicator, netsync.Request{Name: name, Identity: name})}
	s.players = append(s.players, p)
	s.tick(1)
	return p
}

func (p *player) read() {
	if p.deaf {
		return
	}
	p.server.must(p.Sync())
	for _, raw := range p.Messages {
		m, err := modmsg.ParseDown(raw.Topic, raw.Data)
		p.server.must(err)
		p.heard = append(p.heard, m)
	}
	p.Messages = nil
}

func (p *player) drop() { p.deaf = true; p.Link.Drop() }

func (p *player) reconnect() {
	client, server := transport.Pipe()
	p.server.must(client.WriteFrame(wire.Hello{Resume: p.Welcome.Resume, Epoch: p.Welcome.Epoch}.Append(nil)))
	request, err := netsync.ReadRequest(server)
	p.server.must(err)
	p.Link, p.deaf = p.server.replicator.Lobby.Open(request), false
	p.server.tick(1)
}

func (p *player) tell(m modmsg.Message) { p.server.must(p.Tell(modmsg.Encode(m))) }

func (p *player) upload(source string) {
	p.instance++
	p.tell(modmsg.Start{Instance: p.instance, Name: "M", Source: source, Config: map[string]any{"range": 5.0}})
}

func (p *player) table(data any) { p.tell(modmsg.Table{Instance: p.instance, Data: data}) }

// try uploads a script, and ticks until the server has answered: with "" or a reason.
func (p *player) try(source string) (reason string) {
	p.server.t.Helper()
	p.upload(source)
	for range 3 * second {
		p.server.tick(1)
		for _, m := range take[modmsg.Refused](p) {
			return m.Reason
		}
		for _, m := range take[modmsg.Started](p) {
			equal(p.server.t, m.Instance, p.instance)
			return ""
		}
	}
	p.server.t.Fatal("the upload got no answer")
	return ""
}

func (p *player) run(source string) { p.server.t.Helper(); equal(p.server.t, p.try(source), "") }

// take removes the messages of one type from those that a player has heard.
func take[M modmsg.Message](p *player) (taken []M) {
	var rest []modmsg.Message
	for _, heard := range p.heard {
		if m, is := heard.(M); is {
			taken = append(taken, m)
		} else {
			rest = append(rest, heard)
		}
	}
	p.heard = rest
	return taken
}

// console returns the lines since its last call, without their places, joined by "; ".
func (p *player) console() string {
	var lines []string
	for _, m := range take[modmsg.Console](p) {
		line := m.Line
		if _, text, found := strings.Cut(line, "]: "); found {
			line = text
		}
		lines = append(lines, strings.ReplaceAll(line, "\t", " "))
	}
	return strings.Join(lines, "; ")
}

func (p *player) agent() ecs.Entity { return p.server.AppendOwned(nil, p.Player())[0] }

func (p *player) input() components.AgentInput { return *p.server.Builtins().AgentInput.Get(p.agent()) }

func (p *player) aim() components.Aim { return *p.server.Builtins().Aim.Get(p.agent()) }

func (p *player) moveTo(x float32) { p.server.Builtins().Position.Get(p.agent()).X = x }

func newModule(t *testing.T, name, server string, picture []byte) *module.Module {
	t.Helper()
	m, err := module.LoadFS(fstest.MapFS{
		"module.json":     {Data: fmt.Appendf(nil, `{"Name": %q, "IsReflex": true}`, name)},
		module.MainFile:   {},
		module.ServerFile: {Data: []byte(server)},
		"images/a.png":    {Data: picture},
	}, name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func contains(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Fatalf("%q is missing from %q", text, got)
		}
	}
}
