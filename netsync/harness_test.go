package netsync_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

type (
	net      = components.NetComponent
	position = components.Position
	health   = components.Health
	owner    = components.Owner
)

// Pointer refers to other objects.
type Pointer struct {
	At  ecs.Entity
	All []ecs.Entity
}

// A game is a room, its replicator and its clients, stepped by hand.
type game struct {
	*systems.Room
	t          testing.TB
	world      *ecs.World
	replicator *netsync.Replicator
	stats      *netsync.Stats
	peers      []*stepclient.Peer // those that step keeps in sync
	said       []int32            // by the command "say"
}

func newGame(t testing.TB, room systems.Config, config netsync.Config) *game {
	g := declareGame(t, room, config)
	g.must(g.Start())
	return g
}

// declareGame makes a room with one command, "say", which refuses negative numbers.
func declareGame(t testing.TB, room systems.Config, config netsync.Config) *game {
	g := &game{Room: systems.NewRoom(room), t: t, stats: &netsync.Stats{}}
	config.Stats = g.stats
	g.world, g.replicator = g.World(), netsync.New(g.Room, config)
	ecs.NewMap[Pointer](g.world)
	type say struct {
		N    int32
		Text string `check:"optional"`
	}
	g.must(systems.Define(g.Room, systems.Command{Name: "say", From: systems.FromPlayer}, func(p *say, _ ecs.Entity) error {
		if p.N < 0 {
			return systems.Refusal("negative" + p.Text)
		}
		g.said = append(g.said, p.N)
		return nil
	}))
	return g
}

func plainGame(t testing.TB) *game { return newGame(t, systems.Config{}, netsync.Config{}) }

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) spawn(values ...any) ecs.Entity { return g.spawnIn(ecs.MainStore, values...) }

func (g *game) spawnIn(store string, values ...any) ecs.Entity {
	g.t.Helper()
	e, err := g.world.Store(store).Spawn(nil, values...)
	g.must(err)
	return e
}

// connect adds a client, which the next step admits.
func (g *game) connect(request netsync.Request) *stepclient.Peer {
	p := stepclient.Join(g.replicator, request)
	g.peers = append(g.peers, p)
	return p
}

func (g *game) join() *stepclient.Peer {
	g.t.Helper()
	p := g.connect(netsync.Request{Name: "player"})
	g.step(1)
	return p
}

// resume comes back as an earlier client's player.
func (g *game) resume(earlier *stepclient.Peer) *stepclient.Peer {
	g.t.Helper()
	p := g.connect(g.resumeRequest(earlier))
	g.step(1)
	return p
}

func (g *game) resumeRequest(earlier *stepclient.Peer) netsync.Request {
	g.t.Helper()
	client, server := transport.Pipe()
	g.must(client.WriteFrame(wire.Hello{Resume: earlier.Welcome.Resume, Answered: earlier.Answered, Epoch: earlier.Welcome.Epoch}.Append(nil)))
	request, err := netsync.ReadRequest(server)
	g.must(err)
	return request
}

// stall makes a client stop reading, until wake.
func (g *game) stall(p *stepclient.Peer) {
	g.peers = slices.DeleteFunc(g.peers, func(other *stepclient.Peer) bool { return other == p })
}

func (g *game) wake(p *stepclient.Peer) { g.peers = append(g.peers, p) }

// step runs ticks. After each, every replica that is current must equal its view.
func (g *game) step(ticks int) {
	g.t.Helper()
	for range ticks {
		g.must(g.Tick())
		for _, p := range g.peers {
			g.must(p.Sync())
			if g.isCurrent(p) {
				g.must(stepclient.Compare(g.Room, p.Player(), p.Replica))
			}
		}
	}
}

func (g *game) isCurrent(p *stepclient.Peer) bool {
	return p.Closed == nil && p.Current && p.Tick() == g.Now().Number
}

// settle steps until a client is current, and returns how many ticks that took.
func (g *game) settle(p *stepclient.Peer) (ticks int) {
	g.t.Helper()
	for ; !g.isCurrent(p); ticks++ {
		if ticks == 100 {
			g.t.Fatalf("the client is still at tick %d of %d; closed: %v", p.Tick(), g.Now().Number, p.Closed)
		}
		g.step(1)
	}
	return ticks
}

// say delivers the command "say" under a number.
func (g *game) say(p *stepclient.Peer, sequence uint64, n float64, text string) {
	g.t.Helper()
	g.must(p.Link.Deliver(wire.Command{Sequence: sequence, Name: "say", Params: map[string]any{"n": n, "text": text}}.Append(nil)))
}

func (g *game) closed(p *stepclient.Peer, code wire.CloseCode, reason string) {
	g.t.Helper()
	if p.Closed == nil || p.Closed.Code != code || !strings.Contains(p.Closed.Reason, reason) {
		g.t.Fatalf("the client was closed with %v, want %v and %q", p.Closed, code, reason)
	}
}

// describe returns a record's values by field name.
func describe(r ecs.Record) string {
	var fields []string
	for _, f := range r.Schema().Fields() {
		fields = append(fields, fmt.Sprintf("%s=%v", f.Name, r.Get(f)))
	}
	slices.Sort(fields)
	return strings.Join(fields, " ")
}

// A fact is one component of one entity.
type fact struct {
	entity    ecs.Entity
	component string
}

func factsOf(world *ecs.World) map[fact]string {
	facts := map[fact]string{}
	for table := range world.Query(ecs.Filter{}).Tables() {
		for _, c := range table.Components() {
			for row, e := range table.Entities() {
				facts[fact{e, c.Name()}] = describe(table.Record(c, row))
			}
		}
	}
	return facts
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}
