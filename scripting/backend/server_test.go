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
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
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
	*testroom.Room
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
		s := &server{files: testkit.FS(testkit.Files{"game.lua": gameScript})}
		s.game = testgame.LoadFS(t, s.files, "test")
		s.game.Settings.Visibility, s.game.Settings.KeepPlayers = "sight", true
		s.game.Settings.MaxRewindSeconds = 0.5
		room, err := s.game.NewRoom(tickwire.RoomConfig{Print: func(line string) { s.printed = append(s.printed, line) }})
		testkit.NoError(t, err)
		s.Room = &testroom.Room{Room: room, T: t, AfterTick: s.deliver}
		s.replicator = netsync.New(room, netsync.Config{})
		if config.Pool == nil {
			config.Pool = backend.NewPool(0)
		}
		s.pool = config.Pool
		s.host = backend.New(room, s.replicator.OpenMail(), config)
		defer func() {
			s.Release()
			testkit.Equal(t, s.pool.Instances(), 0)
		}()
		test(s)
	})
}

var anything = backend.Config{Uploads: backend.Any}

// deliver lets compilations end, and has the players read their frames.
func (s *server) deliver() {
	synctest.Wait()
	for _, p := range s.players {
		p.read()
	}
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
	s.Step(1)
	return p
}

func (p *player) read() {
	if p.deaf {
		return
	}
	testkit.NoError(p.server.T, p.Sync())
	for _, raw := range p.Messages {
		m, err := modmsg.ParseDown(raw.Topic, raw.Data)
		testkit.NoError(p.server.T, err)
		p.heard = append(p.heard, m)
	}
	p.Messages = nil
}

func (p *player) drop() { p.deaf = true; p.Link.Drop() }

func (p *player) reconnect() {
	p.Link, p.deaf = p.server.replicator.Lobby.Open(testroom.ResumeRequest(p.server.T, p.Peer)), false
	p.server.Step(1)
}

func (p *player) tell(m modmsg.Message) { testkit.NoError(p.server.T, p.Tell(modmsg.Encode(m))) }

func (p *player) upload(source string) {
	p.instance++
	p.tell(modmsg.Start{Instance: p.instance, Name: "M", Source: source, Config: map[string]any{"range": 5.0}})
}

func (p *player) table(data any) { p.tell(modmsg.Table{Instance: p.instance, Data: data}) }

// try uploads a script, and ticks until the server has answered: with "" or a reason.
func (p *player) try(source string) (reason string) {
	p.server.T.Helper()
	p.upload(source)
	for range 3 * second {
		p.server.Step(1)
		for _, m := range take[modmsg.Refused](p) {
			return m.Reason
		}
		for _, m := range take[modmsg.Started](p) {
			testkit.Equal(p.server.T, m.Instance, p.instance)
			return ""
		}
	}
	p.server.T.Fatal("the upload got no answer")
	return ""
}

func (p *player) run(source string) {
	p.server.T.Helper()
	testkit.Equal(p.server.T, p.try(source), "")
}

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
	return testgame.Module(t, testkit.Files{
		"module.json":     fmt.Sprintf(`{"Name": %q, "IsReflex": true}`, name),
		module.MainFile:   "",
		module.ServerFile: server,
		"images/a.png":    string(picture),
	})
}
