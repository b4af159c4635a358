package transport

import (
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"
)

// maxQueue is the longest that a packet waits for a slow line. A packet that would wait longer is dropped, as by a
// router.
const maxQueue = 500 * time.Millisecond

// Ways is a set of directions on a [Line].
type Ways uint8

// The directions.
const (
	Up   Ways = 1 << iota // away from the computer whose line it is, which is usually a client
	Down                  // towards that computer
	Both = Up | Down
)

// Line simulates one computer's [Link] to the network. All the connections that use a line share its speed and its
// outages. Any goroutine may use it, and it works under testing/synctest.
type Line struct{ up, down lane }

// NewLine returns a line that behaves as link says.
func NewLine(link Link) *Line {
	return &Line{
		up:   lane{link: link, dice: rand.New(rand.NewPCG(link.Seed, uint64(Up)))},
		down: lane{link: link, dice: rand.New(rand.NewPCG(link.Seed, uint64(Down)))},
	}
}

// Set changes how the line treats the packets that are sent from now on. It ignores the seed.
func (l *Line) Set(link Link) { l.change(Both, func(lane *lane) { lane.link = link }) }

// Cut drops every packet that is sent in these directions, from now until the outage has passed.
func (l *Line) Cut(ways Ways, outage time.Duration) {
	l.change(ways, func(lane *lane) { lane.cutUntil = time.Now().Add(outage) })
}

// Carry sends a packet of size bytes [Up] or [Down], and calls arrive once it has crossed the line. If the packet is
// lost, Carry returns false and never calls arrive. Later packets wait while arrive runs.
func (l *Line) Carry(way Ways, size int, arrive func()) bool { return l.lane(way).carry(size, arrive) }

func (l *Line) lane(way Ways) *lane {
	if way == Down {
		return &l.down
	}
	return &l.up
}

func (l *Line) change(ways Ways, apply func(*lane)) {
	for _, way := range []Ways{Up, Down} {
		if lane := l.lane(way); ways&way != 0 {
			lane.mutex.Lock()
			apply(lane)
			lane.mutex.Unlock()
		}
	}
}

// A lane is one direction of a line.
type lane struct {
	lost atomic.Uint64

	mutex               sync.Mutex
	link                Link
	dice                *rand.Rand
	cutUntil, busyUntil time.Time

	// flying is sorted by time of arrival. One goroutine at a time delivers from it, because timers that are due
	// together run in any order, and only jitter should reorder packets.
	flying       []packet
	isDelivering bool
}

type packet struct {
	due    time.Time
	arrive func()
}

func (l *lane) carry(size int, arrive func()) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := time.Now()
	wait := max(l.busyUntil.Sub(now), 0)
	if now.Before(l.cutUntil) || wait > maxQueue || l.dice.Float64() < l.link.Loss {
		l.lost.Add(1)
		return false
	}
	if l.link.BytesPerSecond > 0 {
		wait += time.Duration(size) * time.Second / time.Duration(l.link.BytesPerSecond)
		l.busyUntil = now.Add(wait)
	}
	jitter := time.Duration(l.dice.Int64N(int64(2*l.link.Jitter)+1)) - l.link.Jitter
	wait += max(l.link.Lag/2+jitter, 0)

	due := now.Add(wait)
	place := sort.Search(len(l.flying), func(i int) bool { return l.flying[i].due.After(due) })
	l.flying = slices.Insert(l.flying, place, packet{due, arrive})
	time.AfterFunc(wait, l.deliver)
	return true
}

// deliver hands over the packets that are due, unless another goroutine is doing so.
func (l *lane) deliver() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isDelivering {
		return
	}
	l.isDelivering = true
	for len(l.flying) > 0 && !l.flying[0].due.After(time.Now()) {
		arrive := l.flying[0].arrive
		l.flying[0], l.flying = packet{}, l.flying[1:]
		l.mutex.Unlock()
		arrive()
		l.mutex.Lock()
	}
	l.isDelivering = false
}

// backlog returns how long a packet that is sent now would wait for those before it.
func (l *lane) backlog() time.Duration {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return max(time.Until(l.busyUntil), 0)
}

// patience returns how long a sender waits for an acknowledgement before it sends a piece of a stream again.
func (l *lane) patience() time.Duration {
	const ackDelay = 25 * time.Millisecond
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.link.Lag + l.link.Jitter + ackDelay
}
