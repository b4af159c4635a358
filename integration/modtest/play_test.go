package modtest

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

const (
	frame    = time.Second / 60
	patience = 30 * time.Second
)

var ordinaryLine = transport.Link{Lag: 60 * time.Millisecond}

// openGame accepts any upload.
func openGame(script string) testkit.Files {
	return testkit.Files{"game.json": `{"uploads": "any"}`, "game.lua": script}
}

func loadOpenGame(t *testing.T, script string) *tickwire.Game {
	return testgame.Load(t, openGame(script))
}

func plainModule(name, main string) testkit.Files {
	return testkit.Files{"module.json": fmt.Sprintf(`{"Name": %q}`, name), module.MainFile: main}
}

func reflexModule(name, main, server string) testkit.Files {
	return testkit.Files{"module.json": fmt.Sprintf(`{"Name": %q, "IsReflex": true}`, name), module.MainFile: main, module.ServerFile: server}
}

// A server plays with its players over real QUIC, on a simulated network. Use it inside synctest.Test.
type server struct {
	t       *testing.T
	network *testnet.Network
	url     string
	players []*player

	mutex sync.Mutex
	lines []string
}

// serve runs a game until the test ends. Changes apply to the server's settings.
func serve(t *testing.T, game *tickwire.Game, changes ...func(*tickwire.ServerConfig)) *server {
	t.Helper()
	s := &server{t: t, network: testnet.New(1)}
	listener, err := s.network.Listen()
	testkit.NoError(t, err)
	config := tickwire.ServerConfig{Listener: listener, Seed: new(uint64(1)), Print: s.print}
	for _, change := range changes {
		change(&config)
	}
	s.url = testgame.Serve(t, game, config).URL()
	return s
}

func (s *server) print(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lines = append(s.lines, line)
}

// printed returns what the game's scripts have printed.
func (s *server) printed() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.lines)
}

// play runs all players' frames for a stretch of virtual time.
func (s *server) play(d time.Duration) {
	s.t.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); {
		<-time.After(frame)
		for _, p := range s.players {
			testkit.NoError(s.t, p.Frame())
		}
	}
}

// until plays until done. What names the condition in a failure.
func (s *server) until(what string, done func() bool) {
	s.t.Helper()
	for end := time.Now().Add(patience); !done(); s.play(frame) {
		if time.Now().After(end) {
			for i, p := range s.players {
				s.t.Logf("console of player %d:\n%s", i+1, strings.Join(p.host.Console(), "\n"))
			}
			s.t.Fatalf("waited in vain for %s; the game printed %q", what, s.printed())
		}
	}
}

type player struct {
	*client.Client
	server *server
	host   *frontend.Headless
	line   *testnet.Line
}

// join adds a player, and does not wait for its modules to start.
func (s *server) join(name string, modules ...testkit.Files) *player {
	s.t.Helper()
	p := s.joinWith(client.Config{Name: name}, frontend.HeadlessConfig{}, ordinaryLine)
	for _, m := range modules {
		testkit.NoError(s.t, p.Modules().Add(testgame.Module(s.t, m), nil))
	}
	return p
}

func (s *server) joinWith(config client.Config, machine frontend.HeadlessConfig, line transport.Link) *player {
	s.t.Helper()
	p := &player{server: s, host: frontend.NewHeadless(machine), line: s.network.NewLine(line)}
	config.Host, config.Logger = p.host, slog.New(slog.DiscardHandler)
	var err error
	p.Client, err = client.Join(s.t.Context(), p.line.Dial, s.url, config)
	testkit.NoError(s.t, err)
	s.players = append(s.players, p)
	s.t.Cleanup(p.leave)
	return p
}

func (p *player) leave() {
	p.Close()
	p.server.players = slices.DeleteFunc(p.server.players, func(other *player) bool { return other == p })
}

// settle waits until a module has started, been replaced or failed to.
func (p *player) settle(name string) (status frontend.Status) {
	p.server.t.Helper()
	p.server.until("the module "+name+" to settle", func() (known bool) {
		status, known = p.Modules().Status(name)
		return known && status.State != frontend.Starting && !status.Reloading
	})
	return status
}

// lines returns the console's lines, of either half, that contain a text.
func (p *player) lines(text string) []string {
	return slices.DeleteFunc(slices.Clone(p.host.Console()), func(line string) bool { return !strings.Contains(line, text) })
}

// await waits until a line of the console contains a text, and returns the first such line.
func (p *player) await(text string) string {
	p.server.t.Helper()
	p.server.until(fmt.Sprintf("%q on the console", text), func() bool { return len(p.lines(text)) > 0 })
	return p.lines(text)[0]
}
