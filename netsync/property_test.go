package netsync_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

var seeds = flag.Uint64("seeds", 24, "how many random games to play")

// A witness knows a replica only through its change handlers.
type witness struct {
	*stepclient.Peer
	t       testing.TB
	facts   map[fact]string
	removed map[fact]uint64                // the tick of the latest removal
	schemas map[*ecs.Component]*ecs.Schema // of the components that it listens to
}

func newWitness(t testing.TB, p *stepclient.Peer) *witness {
	return &witness{Peer: p, t: t, facts: map[fact]string{}, removed: map[fact]uint64{}, schemas: map[*ecs.Component]*ecs.Schema{}}
}

func (w *witness) hear(key fact, change ecs.Change) {
	if _, known := w.facts[key]; known == (change.Kind == ecs.Added) {
		w.t.Fatalf("tick %d: a change of kind %d to %v, which was known: %v", w.Tick(), change.Kind, key, known)
	}
	if change.Kind == ecs.Removed {
		delete(w.facts, key)
		w.removed[key] = w.Tick()
		return
	}
	if w.removed[key] == w.Tick() {
		w.t.Fatalf("tick %d: %v was removed and added", w.Tick(), key)
	}
	w.facts[key] = describe(change.New)
}

// check compares what the handlers have said with the replica, and listens to new components.
func (w *witness) check() {
	all, want := w.World().Components(), factsOf(w.World())
	maps.DeleteFunc(want, func(key fact, _ string) bool {
		return slices.ContainsFunc(all[len(w.schemas):], func(c *ecs.Component) bool { return c.Name() == key.component })
	})
	for key, value := range want {
		// A redefinition reshapes values without a change.
		if c, _ := w.World().Component(key.component); c.Schema() != w.schemas[c] {
			if _, known := w.facts[key]; known {
				w.facts[key] = value
			}
		}
		if w.facts[key] != value {
			w.t.Fatalf("tick %d: handlers have %v as %q, and the replica as %q", w.Tick(), key, w.facts[key], value)
		}
	}
	testkit.DeepEqual(w.t, len(w.facts), len(want))
	for _, c := range all[len(w.schemas):] {
		w.OnChange(c, func(change ecs.Change) { w.hear(fact{change.Entity, c.Name()}, change) })
	}
	for _, c := range all {
		w.schemas[c] = c.Schema()
	}
}

func TestReplicasFollowRandomEdits(t *testing.T) {
	var skips uint64
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newGame(t, systems.Config{Sight: seed%2 == 1}, netsync.Config{MaxLag: 100 * time.Millisecond})
			playRandomly(newChaos(g, seed), seed%11 == 3)
			skips += g.stats.Skips.Load()
		})
	}
	if skips == 0 && !t.Failed() {
		t.Error("no client has skipped ahead")
	}
}

func playRandomly(c *chaos, sharded bool) {
	var witnesses []*witness
	for tick := range 130 {
		if sharded && (tick == 10 || tick == 30) {
			c.spread()
		}
		if tick == 0 || len(witnesses) < 5 && c.IntN(15) == 0 {
			witnesses = append(witnesses, newWitness(c.T, c.Connect(netsync.Request{})))
		}
		if p := pick(c, witnesses).Peer; !slices.Contains(c.Peers, p) && c.IntN(3) == 0 {
			c.Wake(p)
		} else if c.IntN(12) == 0 {
			c.Stall(p)
		}
		for range c.IntN(4) * c.IntN(12) {
			c.edit()
		}
		c.upheaval()
		c.Step(1)
		for _, w := range witnesses {
			if c.IsCurrent(w.Peer) {
				w.check()
			}
		}
	}
	for _, w := range witnesses {
		c.Wake(w.Peer)
		c.Settle(w.Peer)
	}
}

// A subject is the object that a sequence of edits works on.
type subject struct {
	*game
	e, player, watcher ecs.Entity
	n                  int32
}

func (s *subject) add(value any) {
	if s.world.Alive(s.e) {
		testkit.NoError(s.T, s.world.Add(s.e, value))
	}
}

func (s *subject) respawn() {
	s.e = s.Spawn(net{}, health{Current: s.n}, components.Aim{Target: s.watcher}, owner{Player: s.player})
	testkit.NoError(s.T, s.world.Add(s.watcher, Pointer{At: s.e}))
}

var shortEdits = []func(*subject){
	(*subject).respawn,
	func(s *subject) { s.world.Despawn(s.e) },
	func(s *subject) { s.n++; s.add(health{Current: s.n}) },
	func(s *subject) { s.Builtins().Health.Remove(s.e) },
	func(s *subject) { s.n++; s.add(components.Aim{X: float32(s.n), Target: s.e}) },
	func(s *subject) { s.Builtins().Aim.Remove(s.e) },
	func(s *subject) { s.add(net{}) },
	func(s *subject) { s.add(net{To: components.ToOwner}) },
	func(s *subject) { s.Builtins().Net.Remove(s.e) },
	func(s *subject) { s.Builtins().Owner.Remove(s.e) },
}

func TestReplicasFollowEveryShortSequenceOfEditsInOneTick(t *testing.T) {
	g := plainGame(t)
	mine, other := g.join(), g.join()
	s := &subject{game: g, player: mine.Player(), watcher: g.SpawnIn("watchers", net{})}
	// The digits of a code are edits: the first sets the scene, in a tick of its own.
	n := len(shortEdits)
	for code := range n * n * n * n {
		g.world.Store(ecs.MainStore).Clear()
		s.respawn()
		shortEdits[code%n](s)
		g.Step(1)
		for _, digit := range []int{code / n % n, code / n / n % n, code / n / n / n} {
			shortEdits[digit](s)
		}
		g.Step(1)
	}
	testkit.DeepEqual(t, []int{mine.Keyframes, other.Keyframes, g.Settle(mine), g.Settle(other)}, []int{1, 1, 0, 0})
}
