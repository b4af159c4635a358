package netsync_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
)

// A line brings a client its frames late, and at a limited speed. The game changes about 2 KB a tick.
type line struct {
	*game
	*stepclient.Peer
	shuffle      func()
	bytesPerTick int
	roundTrip    uint64 // in ticks

	queue  [][]byte
	credit int
	flying []arrival
	news   int // the notifications so far
}

type arrival struct {
	frame []byte
	at    uint64
}

func newLine(t *testing.T, bytesPerTick int, roundTrip uint64) *line {
	g := plainGame(t)
	l := &line{game: g, shuffle: g.crowd("crowd", 250), bytesPerTick: bytesPerTick, roundTrip: roundTrip}
	l.Peer = g.Connect(netsync.Request{})
	g.Stall(l.Peer)
	l.game.Step(1)
	return l
}

// run plays some ticks, and returns the most ticks by which the replica was behind.
func (l *line) run(ticks int) (lag uint64) {
	for range ticks {
		now := l.Now().Number
		if len(l.queue) == 0 { // As a transport does, the line takes no more while it is full.
			l.queue, l.credit = l.Frames(), 0
		}
		for l.credit += l.bytesPerTick; len(l.queue) > 0 && l.credit >= len(l.queue[0]); l.queue = l.queue[1:] {
			l.credit -= len(l.queue[0])
			l.flying = append(l.flying, arrival{l.queue[0], now + l.roundTrip})
		}
		for ; len(l.flying) > 0 && l.flying[0].at <= now; l.flying = l.flying[1:] {
			testkit.NoError(l.T, l.Take(l.flying[0].frame))
		}
		lag = max(lag, now-l.Peer.Tick())
		l.shuffle()
		testkit.NoError(l.T, l.NotifyAll("news", l.news))
		l.news++
		l.game.Step(1)
	}
	return lag
}

func TestASlowLineKeepsUpAndMissesNoNotificationOrOutcome(t *testing.T) {
	l := newLine(t, 600, 5)
	for n := range 20 {
		l.say(l.Peer, uint64(n+1), -1, "")
		if lag := l.run(30); lag > 45 {
			t.Fatalf("the client is %d ticks behind in second %d", lag, n)
		}
	}
	l.bytesPerTick = 1 << 20
	l.run(120)
	keyframes := l.Keyframes
	testkit.DeepEqual(t, []any{l.run(120), l.Keyframes, l.Dropped, len(l.Notifications)}, []any{uint64(5), keyframes, uint64(0), l.news - 6})
	for i, n := range l.Notifications {
		testkit.DeepEqual[any](t, n.Data, float64(i))
	}
	testkit.DeepEqual(t, []int{int(l.Answered), len(l.Refusals)}, []int{20, 20})
}

func TestALineThatIsFarOrStallsIsNotSlow(t *testing.T) {
	l, random := newLine(t, 1<<20, 20), rand.New(rand.NewPCG(1, 2))
	for _, roundTrip := range slices.Repeat([]uint64{20, 5, 30}, 3) {
		for range 100 {
			l.roundTrip = roundTrip + random.Uint64N(3)
			l.run(1)
		}
		l.bytesPerTick = 0
		l.run(30)
		l.bytesPerTick = 1 << 20
	}
	testkit.Equal(t, l.Keyframes, 1)
}
