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
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// crowd spawns objects whose values do not compress, and returns a function that changes them all.
func (g *game) crowd(store string, n int) (shuffle func()) {
	template, err := g.world.NewTemplate(store, net{}, health{})
	g.must(errors.Join(err, g.world.SpawnBatch(template, n, nil)))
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
	g.step(1)
	shuffle()
	g.step(2)
	equal(t, []int{g.settle(a), g.settle(b), a.Keyframes, b.Keyframes}, []int{0, 0, 1, 1})
}

func TestASlowClientSkipsAheadAndHoldsNobodyUp(t *testing.T) {
	for name, config := range map[string]netsync.Config{"lag": {MaxLag: time.Second / 3}, "bytes": {MaxQueuedBytes: 10_000}} {
		g := newGame(t, systems.Config{}, config)
		shuffle := g.crowd("crowd", 100)
		slow, quick := g.join(), g.join()
		g.stall(slow)
		g.say(slow, 1, 1, "")
		for tick := range 100 {
			if shuffle(); tick == 50 {
				g.say(slow, 2, -1, "")
			}
			g.must(g.NotifyAll("news", tick))
			g.step(1)
			equal(t, g.isCurrent(quick), true)
		}
		g.wake(slow)
		g.settle(slow)
		if slow.Bytes > quick.Bytes/4 || slow.Dropped == 0 {
			t.Errorf("%s: the slow client got %d bytes of %d, and missed %d notifications", name, slow.Bytes, quick.Bytes, slow.Dropped)
		}
		equal(t, []int{len(quick.Notifications), len(slow.Notifications) + int(slow.Dropped)}, []int{100, 100})
		equal(t, []int{quick.Keyframes, slow.Keyframes, int(slow.Answered), len(slow.Refusals)}, []int{1, 2, 2, 1})
	}
}

func TestAcknowledgingWithoutReadingDoesNotGrowTheQueue(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{MaxQueuedBytes: 10_000, StuckAfter: 5 * time.Second})
	shuffle := g.crowd("crowd", 100)
	p := g.join()
	g.stall(p)
	for range 200 {
		shuffle()
		g.must(p.Acknowledge(math.MaxUint64))
		g.step(1)
	}
	frames := p.Frames()
	if size(frames) > 15_000 {
		t.Errorf("%d bytes were queued", size(frames))
	}
	g.must(p.Take(frames[len(frames)-1]))
	g.closed(p, wire.CloseStuck, "5s")
}

func TestAStuckClientIsDroppedAndMayResume(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{StuckAfter: time.Second})
	p := g.join()
	g.stall(p)
	g.step(30)
	equal(t, g.stats.Clients.Load(), 1)
	g.step(5)
	g.must(p.Sync())
	g.closed(p, wire.CloseStuck, "not kept up")
	equal(t, g.resume(p).Player(), p.Player())
}

func TestALargeKeyframeIsStreamedAndAppearsAtOnce(t *testing.T) {
	g := plainGame(t)
	shuffle := g.crowd("crowd", 70_000)
	p := g.join()
	for ticks := 0; !p.Current; ticks++ {
		equal(t, []any{p.World().Len(), ticks < 10}, []any{0, true})
		shuffle()
		g.step(1)
	}
	equal(t, []any{p.World().Len(), p.Keyframes, p.Tick() > 1}, []any{70_001, 1, true})
}

func TestSnapshotsLargerThanTheQueueReachASlowLine(t *testing.T) {
	g := newGame(t, systems.Config{}, netsync.Config{MaxQueuedBytes: 10_000})
	g.crowd("crowd", 40_000)
	p := g.connect(netsync.Request{})
	g.stall(p)
	for range 4 {
		g.step(5)
		g.must(p.Sync())
	}
	equal(t, []int{p.World().Len(), p.Keyframes}, []int{40_001, 1})
}

func TestNotificationsReachOnlyThoseWhoMayHearThem(t *testing.T) {
	g := plainGame(t)
	a, b := g.join(), g.join()
	secret := g.spawn(net{To: 1}, owner{Player: a.Player()})
	g.must(errors.Join(g.NotifyAbout(secret, "about", 1), g.NotifyOne(b.Player(), "one", "hi"), g.NotifyAll("all", []any{secret})))
	g.step(1)
	equal(t, a.Notifications, []payload.Notification{{Name: "about", Entity: secret, Data: 1.0}, {Name: "all", Data: []any{secret}}})
	equal(t, b.Notifications, []payload.Notification{{Name: "one", Data: "hi"}, {Name: "all", Data: []any{nil}}})
}

func TestAFloodOfNotificationsIsCutAndCounted(t *testing.T) {
	g := plainGame(t)
	p, text := g.join(), strings.Repeat("x", 10_000)
	for range 500 {
		g.must(g.NotifyAll("flood", text))
	}
	g.step(1)
	equal(t, []any{p.Dropped > 0, len(p.Notifications) + int(p.Dropped), g.stats.DroppedNotifications.Load()}, []any{true, 500, p.Dropped})
}
