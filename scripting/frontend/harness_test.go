package frontend_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

const frameTime = 20 * time.Millisecond

// game is a real world, and the wire to a server that a test plays by hand.
type game struct {
	world    *ecs.World
	player   ecs.Entity
	sent     []modmsg.Message
	commands []string
	jammed   bool
}

func newGame() *game {
	g := &game{world: ecs.NewWorld(ecs.Config{})}
	components.Register(g.world)
	g.player, _ = g.world.Spawn(nil, components.Player{Name: "one"}, components.Position{X: 3, Y: 4, Z: 5})
	return g
}

func (g *game) World() *ecs.World                                      { return g.world }
func (g *game) Player() ecs.Entity                                     { return g.player }
func (g *game) Sent(_ ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return f.Name != "identity" }
func (g *game) Tick() uint64                                           { return 60 }
func (g *game) CommandBytes() int                                      { return 32 << 10 }
func (g *game) TickRate() int                                          { return 30 }

func (g *game) SendCommand(name string, _ map[string]any, done func(error)) error {
	g.commands = append(g.commands, name)
	done(errors.New("no " + name))
	return nil
}

func (g *game) SendMessage(topic string, data any) error {
	if g.jammed {
		return errors.New("jammed")
	}
	m, err := modmsg.ParseUp(topic, data)
	g.sent = append(g.sent, m)
	return err
}

type rig struct {
	*frontend.Driver
	t    *testing.T
	host *frontend.Headless
	game *game
	read int // lines of the console
}

func newRig(t *testing.T, config frontend.HeadlessConfig) *rig { return newRigAt(t, config, "here") }

func newRigAt(t *testing.T, config frontend.HeadlessConfig, origin string) *rig {
	r := &rig{t: t, host: frontend.NewHeadless(config), game: newGame()}
	r.Driver = frontend.NewDriver(r.host, r.game, origin)
	t.Cleanup(r.Close)
	return r
}

// build makes a module of main.lua and further pairs of a path and its content. Its
// time limit is long, so that a busy machine suspends nothing.
func build(t *testing.T, name, main string, files ...string) *module.Module {
	t.Helper()
	manifest := fmt.Sprintf(`{"Name": %q, "TimeLimitMs": 1000, "IsReflex": %t}`, name, slices.Contains(files, module.ServerFile))
	fsys := fstest.MapFS{"module.json": {Data: []byte(manifest)}, module.MainFile: {Data: []byte(main)}}
	for pair := range slices.Chunk(files, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	m, err := module.LoadFS(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func reflex(t *testing.T, name, main string) *module.Module {
	return build(t, name, main, module.ServerFile, "-- "+main)
}

// run starts one module, and gives it a frame.
func run(t *testing.T, main string, files ...string) *rig {
	t.Helper()
	r := newRig(t, frontend.HeadlessConfig{Width: 800, Height: 400})
	r.must(r.Add(build(t, "M", main, files...), nil))
	r.frames(1)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) fails(err error, want string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

func (r *rig) frames(n int) {
	for range n {
		r.Frame(frameTime)
	}
}

func (r *rig) tell(m modmsg.Message) { r.Receive(modmsg.Encode(m)) }

// prints checks that the console's new lines contain these texts, one each.
func (r *rig) prints(want ...string) {
	r.t.Helper()
	got := r.host.Console()[r.read:]
	r.read += len(got)
	if !slices.EqualFunc(got, want, strings.Contains) {
		r.t.Fatalf("the console has %q, want %q", got, want)
	}
}

func (r *rig) is(name string, state frontend.State, reason string) {
	r.t.Helper()
	s, found := r.Status(name)
	if !found || s.State != state || !strings.Contains(s.Reason, reason) || reason == "" && s.Reason != "" {
		r.t.Fatalf("%s is %+v, want %v with the reason %q", name, s, state, reason)
	}
}

// take removes the messages of one type from those that the server has been sent.
func take[M modmsg.Message](r *rig) (taken []M) {
	r.game.sent = slices.DeleteFunc(r.game.sent, func(message modmsg.Message) bool {
		m, ok := message.(M)
		if ok {
			taken = append(taken, m)
		}
		return ok
	})
	return taken
}

// uploaded waits for exactly one upload.
func (r *rig) uploaded() modmsg.Start {
	r.t.Helper()
	r.frames(60)
	starts := take[modmsg.Start](r)
	if len(starts) != 1 {
		r.t.Fatalf("got the uploads %+v, want one; the console has %q", starts, r.host.Console())
	}
	return starts[0]
}

func (r *rig) accept() uint32 {
	r.t.Helper()
	number := r.uploaded().Instance
	r.tell(modmsg.Started{Instance: number})
	r.frames(1)
	return number
}

func offerOf(modules ...*module.Module) modmsg.Offer {
	offer := modmsg.Offer{Game: "G", Plane: "xy", Uploads: "listed"}
	for _, m := range modules {
		offer.Modules = append(offer.Modules, modmsg.Offered{Name: m.Name, Hash: m.Hash(), Size: len(m.Pack()), Reflex: m.IsReflex})
	}
	return offer
}

// serve offers modules and answers fetches. It returns the most that came at once.
func (r *rig) serve(modules ...*module.Module) (inFlight int) {
	r.tell(offerOf(modules...))
	for {
		r.frames(1)
		fetches := take[modmsg.Fetch](r)
		if inFlight = max(inFlight, len(fetches)); len(fetches) == 0 {
			r.frames(5) // a game's module has little time in each
			return inFlight
		}
		for _, f := range fetches {
			packed := modules[slices.IndexFunc(modules, func(m *module.Module) bool { return m.Hash() == f.Hash })].Pack()
			r.tell(modmsg.Chunk{Hash: f.Hash, Offset: f.Offset, Bytes: packed[f.Offset:min(len(packed), f.Offset+modmsg.MaxChunkBytes)]})
		}
	}
}
