package netsync_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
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
	*testroom.Replicated
	world *ecs.World
	stats *netsync.Stats
	said  []int32 // by the command "say"
}

func newGame(t testing.TB, room systems.Config, config netsync.Config) *game {
	g := declareGame(t, room, config)
	testkit.NoError(t, g.Start())
	return g
}

// declareGame makes a room with one command, "say", which refuses negative numbers.
func declareGame(t testing.TB, room systems.Config, config netsync.Config) *game {
	config.Stats = &netsync.Stats{}
	g := &game{Replicated: testroom.Replicate(testroom.New(t, room), config), stats: config.Stats}
	g.world = g.World()
	ecs.NewMap[Pointer](g.world)
	type say struct {
		N    int32
		Text string `check:"optional"`
	}
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "say", From: systems.FromPlayer}, func(p *say, _ ecs.Entity) error {
		if p.N < 0 {
			return systems.Refusal("negative" + p.Text)
		}
		g.said = append(g.said, p.N)
		return nil
	}))
	return g
}

func plainGame(t testing.TB) *game { return newGame(t, systems.Config{}, netsync.Config{}) }

func (g *game) join() *stepclient.Peer {
	g.T.Helper()
	p := g.Connect(netsync.Request{Name: "player"})
	g.Step(1)
	return p
}

// resume comes back as an earlier client's player.
func (g *game) resume(earlier *stepclient.Peer) *stepclient.Peer {
	g.T.Helper()
	p := g.Connect(testroom.ResumeRequest(g.T, earlier))
	g.Step(1)
	return p
}

// say delivers the command "say" under a number.
func (g *game) say(p *stepclient.Peer, sequence uint64, n float64, text string) {
	g.T.Helper()
	testkit.NoError(g.T, p.Link.Deliver(wire.Command{Sequence: sequence, Name: "say", Params: map[string]any{"n": n, "text": text}}.Append(nil)))
}

func (g *game) closed(p *stepclient.Peer, code wire.CloseCode, reason string) {
	g.T.Helper()
	if p.Closed == nil || p.Closed.Code != code || !strings.Contains(p.Closed.Reason, reason) {
		g.T.Fatalf("the client was closed with %v, want %v and %q", p.Closed, code, reason)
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
