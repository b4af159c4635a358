package frontend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

const frameTime = 20 * time.Millisecond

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
	all := testkit.Files{"module.json": manifest, module.MainFile: main}
	for pair := range slices.Chunk(files, 2) {
		all[pair[0]] = pair[1]
	}
	return testgame.Module(t, all)
}

func reflex(t *testing.T, name, main string) *module.Module {
	return build(t, name, main, module.ServerFile, "-- "+main)
}

// run starts one module, and gives it a frame.
func run(t *testing.T, main string, files ...string) *rig {
	t.Helper()
	r := newRig(t, frontend.HeadlessConfig{Width: 800, Height: 400})
	testkit.NoError(t, r.Add(build(t, "M", main, files...), nil))
	r.frames(1)
	return r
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
