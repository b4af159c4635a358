package netsync_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// Dossier has fields for each audience.
type Dossier struct {
	Open    int32
	Suspect ecs.Entity
	Mine    float32   `net:"owner,precision=0.1"`
	Notes   []string  `net:"owner"`
	Plan    []float64 `net:"team"`
	Nobody  string    `net:"never"`
}

// A fog is a game in which a spy and a rival play, and much is hidden from the spy.
type fog struct {
	*game
	spy, rival *stepclient.Peer
	shown      []ecs.Entity // the rival's, whose public fields the spy sees
	hidden     []ecs.Entity
	frames     [][]byte // the spy's, without the epoch
}

func newFog(t *testing.T) *fog {
	f := &fog{game: newGame(t, systems.Config{Sight: true}, netsync.Config{})}
	f.AddVisibilityRule(f.Builtins().Agent.Component(), func(player, _ ecs.Entity) bool { return player != f.spy.Player() })
	ecs.NewMap[Dossier](f.world)
	f.spy, f.rival = f.join(), f.join()
	f.Stall(f.spy)
	f.Views().Of(f.spy.Player()).SetHidden(f.world.Store("vault"), true)
	testkit.NoError(t, f.world.Add(f.spy.Player(), components.Team{ID: 1}, position{}, components.Sight{Radius: 10}))
	testkit.NoError(t, f.world.Add(f.rival.Player(), components.Team{ID: 2}, position{X: 500}, components.Sight{Radius: 50}))
	theirs := owner{Player: f.rival.Player()}
	f.shown = []ecs.Entity{f.Spawn(net{}, theirs, Dossier{}), f.Spawn(net{}, theirs, Dossier{}, position{X: 1})}
	for kind := range 12 {
		f.hidden = append(f.hidden, f.spawnHidden(kind))
	}
	return f
}

// spawnHidden hides an object in one of the six ways that there are.
func (f *fog) spawnHidden(kind int) ecs.Entity {
	ways := []any{position{X: 500}, net{To: components.ToOwner}, net{To: components.ToTeam}, components.Agent{}, health{}, health{}}
	store := ecs.MainStore
	if kind %= len(ways); kind == 4 {
		store = "vault"
	}
	e := f.SpawnIn(store, net{}, owner{Player: f.rival.Player()}, Dossier{Open: 1}, ways[kind])
	if kind == 5 {
		f.Builtins().Net.Remove(e)
	}
	return e
}

// play runs a game whose public side is always the same, and whose secrets come from a seed.
func (f *fog) play(seed uint64, churn bool) [][]byte {
	random, dossiers := rand.New(rand.NewPCG(seed, 2)), ecs.NewMap[Dossier](f.world)
	for tick := range 100 {
		for i, e := range append(f.shown, f.hidden...) {
			d := dossiers.Get(e)
			if random.IntN(2) == 0 {
				d.Mine, d.Nobody, d.Suspect = random.Float32(), fmt.Sprint(random.Int()), f.hidden[random.IntN(len(f.hidden))]
				d.Notes, d.Plan = append(d.Notes, d.Nobody), append(d.Plan, random.Float64())
			}
			if d.Open = int32(tick * tick / 300); i >= len(f.shown) {
				d.Open = random.Int32N(3)
			}
		}
		if i := random.IntN(2 * len(f.hidden)); churn && i < len(f.hidden) {
			f.world.Despawn(f.hidden[i])
			f.hidden[i] = f.spawnHidden(random.IntN(6))
		}
		testkit.NoError(f.T, f.NotifyAbout(f.hidden[0], "whisper", random.Float64()))
		testkit.NoError(f.T, f.NotifyAll("rumour", f.hidden[random.IntN(len(f.hidden))]))
		if tick == 50 {
			testkit.NoError(f.T, f.spy.Link.Deliver([]byte{byte(wire.TypeResync)}))
		}
		f.Step(1)
		f.record()
	}
	testkit.DeepEqual(f.T, f.spy.Keyframes, 2)
	return f.frames
}

func (f *fog) record() {
	for _, frame := range f.spy.Frames() {
		testkit.NoError(f.T, f.spy.Take(frame))
		if wire.TypeOf(frame) == wire.TypeKeyframe {
			frame = frame[len(wire.Ack{Tick: f.spy.Epoch()}.Append(nil)):] // a type and a varint
		}
		f.frames = append(f.frames, frame)
	}
	testkit.NoError(f.T, stepclient.Compare(f.Room.Room, f.spy.Player(), f.spy.Replica))
}

func TestWhatIsHiddenLeavesNoTraceInAClientsBatches(t *testing.T) {
	first := newFog(t)
	want := first.play(0, false)
	for seed := range uint64(8) {
		f := newFog(t)
		got := f.play(1+seed, seed%2 == 1)
		testkit.DeepEqual(t, len(got), len(want))
		for i := range want {
			if !bytes.Equal(got[i], want[i]) {
				t.Fatalf("seed %d: frame %d is %x, and with other secrets %x", seed, i, got[i], want[i])
			}
		}
		if f.rival.Bytes == first.rival.Bytes {
			t.Errorf("seed %d: the secrets did not reach their owner", seed)
		}
	}
}
