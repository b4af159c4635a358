package netsync_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
)

func TestAClientMayJoinOnAnyTickOfAChangingWorld(t *testing.T) {
	c := newChaos(plainGame(t), 7)
	for range 34 {
		for range 10 {
			c.edit()
		}
		testkit.DeepEqual(t, c.Settle(c.join()), 0)
	}
}

func TestALateClientGetsAnObjectWithNoData(t *testing.T) {
	g := plainGame(t)
	e := g.Spawn(net{})
	g.Step(5)
	testkit.DeepEqual(t, g.join().World().Alive(e), true)
}

func TestSwayingAtTheEdgeOfSightResendsNothing(t *testing.T) {
	g := newGame(t, systems.Config{Sight: true}, netsync.Config{})
	p := g.join()
	testkit.NoError(t, g.world.Add(p.Player(), position{}, components.Sight{Radius: 10}))
	e, entries := g.Spawn(net{}, position{}, health{}), 0
	replica.OnAdded(p.Replica, func(ecs.Entity, *health) { entries++ })
	for tick := range 40 {
		g.Builtins().Position.Get(e).X = 9.7 + 0.6*float32(tick%2)
		g.Step(1)
	}
	testkit.DeepEqual(t, entries, 1)
}

func TestAReferenceIsNilExactlyWhileItsTargetIsUnseen(t *testing.T) {
	g := newGame(t, systems.Config{Sight: true}, netsync.Config{})
	p := g.join()
	testkit.NoError(t, g.world.Add(p.Player(), position{}, components.Sight{Radius: 10}))
	target := g.Spawn(net{}, position{})
	pointer := Pointer{target, []ecs.Entity{target, p.Player()}}
	source, common := g.Spawn(net{}, position{}, pointer), g.Spawn(net{}, pointer)
	pointers := ecs.NewMap[Pointer](p.World())
	for code := range 16 {
		for _, far := range []int{code % 4, code / 4} {
			g.Builtins().Position.Get(source).X, g.Builtins().Position.Get(target).X = float32(far%2*99), float32(far/2*99)
			g.Step(1)
			seen := []ecs.Entity{target, ecs.None}[far/2]
			want := &Pointer{seen, []ecs.Entity{seen, p.Player()}}
			testkit.DeepEqual(t, pointers.Get(common), want)
			testkit.DeepEqual(t, pointers.Get(source), []*Pointer{want, nil}[far%2])
		}
	}
}

func TestTicksCommandsAndGenerationsPass65536(t *testing.T) {
	g := plainGame(t)
	p, e := g.join(), ecs.None
	g.Stall(p)
	const n = 1<<16 + 50
	for i := range uint64(n) {
		g.world.Despawn(e)
		e = g.Spawn(net{})
		g.say(p, i+1, 1, "")
		testkit.NoError(t, errors.Join(g.Tick(), p.Sync()))
	}
	g.Wake(p)
	g.Step(1)
	testkit.DeepEqual(t, []int{g.Settle(p), p.Keyframes, int(p.Answered), len(g.said), int(e.Generation())}, []int{0, 1, n, n, n - 1})
}

func TestAReplicasTickPasses32Bits(t *testing.T) {
	r, updater := replica.New(0)
	empty := wire.Header{HasChecksum: true}
	frame := wire.AppendKeyframe(nil, 1, 1<<32-2, wire.Catalog{}.Block())
	for tick := uint64(1<<32 - 2); tick < 1<<32+2; tick++ {
		_, err := updater.Apply(empty.Append(frame, nil))
		testkit.DeepEqual(t, []any{err, r.Tick()}, []any{nil, tick})
		frame = wire.AppendBatch(nil)
	}
}

func TestAGoStructMayBeBoundToAReplicaAtAnyTime(t *testing.T) {
	type Mana struct {
		Spells []string
		Level  int32
	}
	for _, when := range []string{"before the keyframe", "after it", "in a handler"} {
		g := plainGame(t)
		schema, err := ecs.NewSchema("Mana", ecs.Field{Name: "level", Kind: ecs.Int, Send: ecs.SendOwner}, ecs.Field{Name: "spells", Kind: ecs.String, List: true})
		testkit.NoError(t, err)
		c, err := g.world.Define(schema)
		testkit.NoError(t, err)
		p := g.Connect(netsync.Request{})
		bind := func(now string) {
			if now == when {
				ecs.NewMap[Mana](p.World())
			}
		}
		bind("before the keyframe")
		g.Step(1)
		for level := range int32(3) {
			patch, err := c.Patch(ecs.Fields{"level": level, "spells": []string{"fire"}})
			testkit.NoError(t, errors.Join(err, g.world.Add(p.Player(), patch)))
			g.Step(1)
			bind("after it")
			replica.OnAdded(p.Replica, func(ecs.Entity, *net) { bind("in a handler") })
		}
		testkit.DeepEqual(t, ecs.NewMap[Mana](p.World()).Get(p.Player()), &Mana{[]string{"fire"}, 2})
	}
}

func TestAKeyframeIsHeardAsItsNetChange(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	_, hurt, gone := g.Spawn(net{}, health{Current: 1}), g.Spawn(net{}, health{Current: 2}), g.Spawn(net{}, health{Current: 3})
	var heard []int32
	replica.OnRemoved(p.Replica, func(_ ecs.Entity, old *health) { heard = append(heard, -old.Current) })
	replica.OnChanged(p.Replica, func(_ ecs.Entity, old, now *health) { heard = append(heard, old.Current, now.Current) })
	g.Step(40)
	g.world.Despawn(gone)
	g.Builtins().Health.Get(hurt).Current = 9
	testkit.NoError(t, p.Link.Deliver([]byte{byte(wire.TypeResync)}))
	g.Step(1)
	testkit.DeepEqual(t, p.Keyframes, 2)
	testkit.DeepEqual(t, heard, []int32{-3, 2, 9})
}

func TestAChecksumMismatchFreezesTheReplicaUntilAResync(t *testing.T) {
	g := plainGame(t)
	p, e := g.join(), g.Spawn(net{}, health{})
	g.Step(30)
	g.Stall(p)
	g.Builtins().Health.Get(e).Current = 5
	g.Step(2)
	frames := p.Frames()
	frames[0][2]++ // the checksum follows the type and the flags
	if _, err := p.Apply(frames[0]); !errors.Is(err, replica.ErrChecksum) {
		t.Fatalf("got %v, want a checksum error", err)
	}
	testkit.NoError(t, p.Take(frames[1]))
	testkit.DeepEqual(t, []any{p.Current, p.Tick(), *ecs.NewMap[health](p.World()).Get(e)}, []any{false, uint64(31), health{}})

	g.Wake(p)
	for range 20 {
		testkit.NoError(t, p.Link.Deliver([]byte{byte(wire.TypeResync)}))
		g.Step(1)
	}
	testkit.DeepEqual(t, []int{g.Settle(p), p.Keyframes}, []int{0, 2}) // at most one a second
}

// recording returns a client's frames from a short random game.
func recording(t testing.TB, seed uint64) (frames [][]byte) {
	c := newChaos(newGame(t, systems.Config{Sight: seed%2 == 1}, netsync.Config{}), seed)
	p := c.Connect(netsync.Request{})
	c.Stall(p)
	for range 3 {
		c.Step(1)
		testkit.NoError(t, c.NotifyAll("news", []any{1.5, "text", c.target()}))
		for range 25 {
			c.edit()
		}
	}
	return p.Frames()[1:]
}

// applyWholeOrNotAtAll applies frames, and checks that one that fails changes nothing.
func applyWholeOrNotAtAll(t *testing.T, frames ...[]byte) (refused bool) {
	r, updater := replica.New(1 << 20)
	for _, frame := range frames {
		before, tick := factsOf(r.World()), r.Tick()
		if _, err := updater.Apply(frame); err != nil {
			testkit.DeepEqual(t, factsOf(r.World()), before)
			testkit.DeepEqual(t, r.Tick(), tick)
			refused = true
		}
	}
	factsOf(r.World()) // whatever was accepted can be read
	return refused
}

func TestADamagedBatchAppliesWholeOrNotAtAll(t *testing.T) {
	frames, refusals := recording(t, 2), 0
	testkit.DeepEqual(t, applyWholeOrNotAtAll(t, frames...), false)
	for at := range frames[1] {
		damaged := slices.Clone(frames[1])
		damaged[at] ^= 1 << (at % 8)
		if applyWholeOrNotAtAll(t, frames[0], damaged) {
			refusals++
		}
	}
	if refusals == 0 {
		t.Error("no damage was noticed")
	}
}

func TestABatchThatRepeatsAnEntityChangesNothing(t *testing.T) {
	frames := recording(t, 2)
	var keyframe wire.Batch
	testkit.DeepEqual(t, keyframe.Parse(frames[0]), nil)
	block := new(wire.Packer).AppendBlock(nil, keyframe.Sections[0].Body, false)
	testkit.DeepEqual(t, applyWholeOrNotAtAll(t, frames[0], wire.AppendSection(frames[1], 99, wire.SectionOpen, block)), true)
}

func TestAViewBeyondTheReplicasBudgetIsRefused(t *testing.T) {
	g := plainGame(t)
	template, err := g.world.NewTemplate("", net{}, position{})
	testkit.NoError(t, errors.Join(err, g.world.SpawnBatch(template, 20000, nil)))
	p := g.Connect(netsync.Request{})
	g.Stall(p)
	g.Step(1)
	testkit.DeepEqual(t, applyWholeOrNotAtAll(t, p.Frames()[1]), true)
}

func FuzzReplicaApply(f *testing.F) {
	for seed := range uint64(4) {
		frames := recording(f, seed)
		f.Add(frames[0], frames[1], frames[2])
	}
	f.Fuzz(func(t *testing.T, first, second, third []byte) { applyWholeOrNotAtAll(t, first, second, third) })
}
