package testnet

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// maxQueue is the longest that a packet waits for a slow line. A packet that would wait longer is dropped, as by a
// router.
const maxQueue = 500 * time.Millisecond

// Quality describes each direction of a line. The zero value has no delay, no loss and no limit on speed.
type Quality struct {
	RoundTrip      time.Duration // on average
	Jitter         time.Duration // the most that a packet is early or late; packets overtake each other
	Loss           float64       // the share of packets that vanish
	BytesPerSecond int           // 0 for no limit
}

// Ways is a set of directions.
type Ways uint8

// The directions.
const (
	Up   Ways = 1 << iota // from the client to the server
	Down                  // from the server to the client
	Both = Up | Down
)

// Line is one client's path to the server. Any goroutine may use it.
type Line struct {
	network *Network
	host    byte
	ports   atomic.Int32
	quality Quality

	mutex    sync.Mutex
	dice     *rand.Rand
	up, down lane
}

type lane struct{ cutUntil, busyUntil time.Time }

// Cut drops every packet that is sent in these directions, from now until the outage has passed.
func (l *Line) Cut(ways Ways, outage time.Duration) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if ways&Up != 0 {
		l.up.cutUntil = time.Now().Add(outage)
	}
	if ways&Down != 0 {
		l.down.cutUntil = time.Now().Add(outage)
	}
}

// carry calls arrive once a packet has crossed the line. If the packet is lost, arrive is never called.
func (l *Line) carry(way Ways, size int, arrive func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lane, q := &l.up, l.quality
	if way == Down {
		lane = &l.down
	}
	wait := max(time.Until(lane.busyUntil), 0)
	if time.Now().Before(lane.cutUntil) || wait > maxQueue || l.dice.Float64() < q.Loss {
		return
	}
	if q.BytesPerSecond > 0 {
		wait += time.Duration(size) * time.Second / time.Duration(q.BytesPerSecond)
		lane.busyUntil = time.Now().Add(wait)
	}
	jitter := time.Duration(l.dice.Int64N(int64(2*q.Jitter)+1)) - q.Jitter
	time.AfterFunc(wait+q.RoundTrip/2+jitter, arrive)
}
