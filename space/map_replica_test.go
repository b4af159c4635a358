package space_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/tiled"
	"github.com/tickwire/tickwire/systems"
)

// watchedRoom starts a room with one client. The game has components of its own with the given names.
func watchedRoom(t testing.TB, config systems.Config, own ...string) (*testroom.Replicated, *stepclient.Peer) {
	room := testroom.New(t, config)
	for _, name := range own {
		testkit.Must(room.World().Define(testkit.Must(ecs.NewSchema(name, ecs.Field{Name: "width", Kind: ecs.String}))))
	}
	testkit.NoError(t, room.Start())
	r := testroom.Replicate(room, netsync.Config{})
	peer := r.Connect(netsync.Request{Name: "one"})
	r.Settle(peer)
	return r, peer
}

func TestReplicaFollowsTheMap(t *testing.T) {
	for seed, own := range [][]string{nil, {"TileMap", "TileChunk"}, {"BuiltinTileSet", "TileSet", "BuiltinTileLayer"}} {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		room, peer := watchedRoom(t, systems.Config{}, own...)
		var model mapModel
		for range 50 {
			model.check(t, peer.Maps())
			for range 1 << r.IntN(9) {
				model.edit(t, r, room.Maps())
			}
			room.Step(1)
		}
		testkit.ErrorContains(t, peer.Maps().Current().SetSolid(0, 0, true), "only the game's rules")
	}
}

func TestReplicaHasTheChunksInSightAndNoObjects(t *testing.T) {
	room, peer := watchedRoom(t, systems.Config{Sight: true})
	m := testkit.Must(room.Maps().Load(&tiled.Map{Width: 500, Height: 10, Objects: []tiled.Object{{Name: "secret"}}}))
	testkit.NoError(t, m.SetSolid(1, 1, true))
	testkit.NoError(t, m.SetSolid(490, 1, true))
	eye := room.Spawn(components.NetComponent{}, components.Position{}, components.Sight{Radius: 5}, components.Owner{Player: peer.Player()})
	for _, x := range []float32{0, 490, 0} {
		room.Builtins().Position.Get(eye).X = x
		room.Step(1)
		testkit.Equal(t, peer.Maps().Walls().Solid(1, 1), x == 0)
		testkit.Equal(t, peer.Maps().Walls().Solid(490, 1), x != 0)
	}
	testkit.Equal(t, len(m.Objects()), 1)
	testkit.Equal(t, len(peer.Maps().Current().Objects()), 0)
}

func TestOnlyChangedTilesTravel(t *testing.T) {
	room, peer := watchedRoom(t, systems.Config{})
	cost := func(edit func()) int {
		before := peer.Bytes
		edit()
		room.Step(1)
		return peer.Bytes - before
	}
	idle := cost(func() {})
	atMost := func(what string, limit int, edit func()) {
		t.Helper()
		bytes := cost(edit) - idle
		if t.Logf("%s: %d bytes", what, bytes); bytes > limit {
			t.Errorf("%s costs %d bytes, want at most %d", what, bytes, limit)
		}
	}
	atMost("an empty map of 1,024 chunks", 4096, func() { testkit.Must(room.NewMap(1024, 1024, space.MapOptions{})) })
	m := testkit.Must(room.Maps().Load(randomMap(rand.New(rand.NewPCG(1, 1)), 128, 128)))
	room.Step(2)
	atMost("rest", 0, func() {})
	atMost("a wall", 32, func() { testkit.NoError(t, m.SetSolid(50, 50, !m.IsSolid(50, 50))) })
	atMost("a tile", 32, func() { testkit.NoError(t, m.SetTile(50, 50, 0, 1)) })
	atMost("two tiles at the ends of a chunk", 48, func() {
		testkit.NoError(t, m.SetTile(1, 0, 0, 1))
		testkit.NoError(t, m.SetTile(30, 31, 0, 1))
	})
	atMost("a chunk's first tile on a layer", 64, func() { testkit.NoError(t, m.SetTile(100, 100, 1, 2)) })
}

// BenchmarkMapTick times a tick of a room with one client, and a map in which some tiles change.
func BenchmarkMapTick(b *testing.B) {
	for _, c := range []struct{ side, edits int }{{0, 0}, {1024, 0}, {1024, 1}, {1024, 100}} {
		b.Run(fmt.Sprintf("side=%d/edits=%d", c.side, c.edits), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 1))
			room, peer := watchedRoom(b, systems.Config{})
			if c.side > 0 {
				testkit.Must(room.Maps().Load(randomMap(r, c.side, c.side)))
			}
			room.AfterTick = func() { testkit.NoError(b, peer.Sync()) }
			room.Step(5)
			for b.Loop() {
				for range c.edits {
					testkit.NoError(b, room.Map().SetTile(1024*r.Float64(), 1024*r.Float64(), r.Uint32N(5), 1))
				}
				room.Step(1)
			}
		})
	}
}
