package netsync_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// crowd spawns objects whose values do not compress, and returns a function that changes them all.
func (g *game) crowd(store string, n int) (shuffle func()) {
	template, err := g.world.NewTemplate(store, net{}, health{})
	testkit.NoError(g.T, errors.Join(err, g.world.SpawnBatch(template, n, nil)))
	random, query := rand.New(rand.NewPCG(1, 2)), ecs.NewQuery1[health](g.world, ecs.InStore(store))
	shuffle = func() {
		for _, h := range query.All() {
			*h = health{Current: random.Int32(), Max: random.Int32()}
		}
	}
	shuffle()
	return shuffle
}

func size(frames [][]byte) (bytes int) {
	for _, frame := range frames {
		bytes += len(frame)
	}
	return bytes
}

func TestABurstDropsNoClient(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{MaxQueuedBytes: 1000})
	a, b := g.join(), g.join()
	shuffle := g.crowd("crowd", 5000)
	g.Step(1)
	shuffle()
	g.Step(2)
	testkit.DeepEqual(t, []int{g.Settle(a), g.Settle(b), a.Keyframes, b.Keyframes}, []int{0, 0, 1, 1})
}

func TestASlowClientSkipsAheadAndHoldsNobodyUp(t *testing.T) {
	for name, config := range map[string]netsync.Config{"lag": {MaxLag: time.Second / 3}, "bytes": {MaxQueuedBytes: 10_000}} {
		g := newGame(t, systems.Config{}, config)
		shuffle := g.crowd("crowd", 100)
		slow, quick := g.join(), g.join()
		g.Stall(slow)
		g.say(slow, 1, 1, "")
		for tick := range 100 {
			if shuffle(); tick == 50 {
				g.say(slow, 2, -1, "")
			}
			testkit.NoError(t, g.NotifyAll("news", tick))
			g.Step(1)
			testkit.DeepEqual(t, g.IsCurrent(quick), true)
		}
		g.Wake(slow)
		g.Settle(slow)
		if slow.Bytes > quick.Bytes/4 || slow.Dropped == 0 {
			t.Errorf("%s: the slow client got %d bytes of %d, and missed %d notifications", name, slow.Bytes, quick.Bytes, slow.Dropped)
		}
		testkit.DeepEqual(t, []int{len(quick.Notifications), len(slow.Notifications) + int(slow.Dropped)}, []int{100, 100})
		testkit.DeepEqual(t, []int{quick.Keyframes, slow.Keyframes, int(slow.Answered), len(slow.Refusals)}, []int{1, 2, 2, 1})
	}
}

func TestAcknowledgingWithoutReadingDoesNotGrowTheQueue(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{MaxQueuedBytes: 10_000, StuckAfter: 5 * time.Second})
	shuffle := g.crowd("crowd", 100)
	p := g.join()
	g.Stall(p)
	for range 200 {
		shuffle()
		testkit.NoError(t, p.Acknowledge(math.MaxUint64))
		g.Step(1)
	}
	frames := p.Frames()
	if size(frames) > 15_000 {
		t.Errorf("%d bytes were queued", size(frames))
	}
	testkit.NoError(t, p.Take(frames[len(frames)-1]))
	g.closed(p, wire.CloseStuck, "5s")
}

func TestAStuckClientIsDroppedAndMayResume(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{StuckAfter: time.Second})
	p := g.join()
	g.Stall(p)
	g.Step(30)
	testkit.DeepEqual(t, g.stats.Clients.Load(), 1)
	g.Step(5)
	testkit.NoError(t, p.Sync())
	g.closed(p, wire.CloseStuck, "not kept up")
	testkit.DeepEqual(t, g.resume(p).Player(), p.Player())
}

func TestALargeKeyframeIsStreamedAndAppearsAtOnce(t *testing.T) {
	g := plainGame(t)
	shuffle := g.crowd("crowd", 70_000)
	p := g.join()
	for ticks := 0; !p.Current; ticks++ {
		testkit.DeepEqual(t, []any{p.World().Len(), ticks < 10}, []any{0, true})
		shuffle()
		g.Step(1)
	}
	testkit.DeepEqual(t, []any{p.World().Len(), p.Keyframes, p.Tick() > 1}, []any{70_001, 1, true})
}

func TestSnapshotsLargerThanTheQueueReachASlowLine(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{MaxQueuedBytes: 10_000})
	g.crowd("crowd", 40_000)
	p := g.Connect(netsync.Request{})
	g.Stall(p)
	for range 4 {
		g.Step(5)
		testkit.NoError(t, p.Sync())
	}
	testkit.DeepEqual(t, []int{p.World().Len(), p.Keyframes}, []int{40_001, 1})
}

func TestNotificationsReachOnlyThoseWhoMayHearThem(t *testing.T) {
	g := plainGame(t)
	a, b := g.join(), g.join()
	secret := g.Spawn(net{To: 1}, owner{Player: a.Player()})
	testkit.NoError(t, errors.Join(g.NotifyAbout(secret, "about", 1), g.NotifyOne(b.Player(), "one", "hi"), g.NotifyAll("all", []any{secret})))
	g.Step(1)
	testkit.DeepEqual(t, a.Notifications, []payload.Notification{{Name: "about", Entity: secret, Data: 1.0}, {Name: "all", Data: []any{secret}}})
	testkit.DeepEqual(t, b.Notifications, []payload.Notification{{Name: "one", Data: "hi"}, {Name: "all", Data: []any{nil}}})
}

func TestAFloodOfNotificationsIsCutAndCounted(t *testing.T) {
	g := plainGame(t)
	p, text := g.join(), strings.Repeat("x", 10_000)
	for range 500 {
		testkit.NoError(t, g.NotifyAll("flood", text))
	}
	g.Step(1)
	testkit.DeepEqual(t, []any{p.Dropped > 0, len(p.Notifications) + int(p.Dropped), g.stats.DroppedNotifications.Load()}, []any{true, 500, p.Dropped})
}
