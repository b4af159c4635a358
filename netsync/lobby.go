package netsync

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/internal/wire"
)

// The reasons for which a lobby refuses a client without asking the room.
var (
	ErrClosed = errors.New("the room has ended")
	ErrPaused = errors.New("the room is paused; try again when it runs")
)

// ErrMayHaveJoined is part of the error of Await if a tick had taken the request already.
var ErrMayHaveJoined = errors.New("the room may have let the client in")

// Lobby holds clients' requests until the next tick answers them. It is safe for concurrent use.
type Lobby struct {
	stats    *Stats
	maxFrame int

	mutex   sync.Mutex
	waiting []*Link
	closing *wire.Close // set once the replicator has closed
	paused  bool
}

// Open queues a client's request. The next tick answers through the returned link.
func (l *Lobby) Open(request Request) *Link {
	link := newLink(request, l.stats, l.maxFrame)
	l.update(func() { l.waiting = append(l.waiting, link) })
	return link
}

// Await returns nil once the room has answered a link's request. If ctx ends first, the
// request is withdrawn.
func (l *Lobby) Await(ctx context.Context, link *Link) error {
	select {
	case <-link.answered:
		return nil
	case <-ctx.Done():
	}
	link.Drop()
	err := errors.Join(ctx.Err(), ErrMayHaveJoined)
	l.update(func() {
		if i := slices.Index(l.waiting, link); i >= 0 {
			l.waiting, err = slices.Delete(l.waiting, i, i+1), ctx.Err()
		}
	})
	return err
}

// SetPaused says whether the room has stopped ticking for a while. Only a tick can admit
// a client, so clients that come meanwhile are told that the server is busy. A client that is
// reconnecting then keeps dialing.
func (l *Lobby) SetPaused(paused bool) { l.update(func() { l.paused = paused }) }

func (l *Lobby) close(closing wire.Close) { l.update(func() { l.closing = &closing }) }

// update makes a change under the mutex, and then refuses all waiting clients if no tick
// is coming to answer them.
func (l *Lobby) update(change func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change()
	closing, cause := wire.Close{Code: wire.CloseBusy, Reason: ErrPaused.Error()}, ErrPaused
	if l.closing != nil {
		closing, cause = *l.closing, ErrClosed
	} else if !l.paused {
		return
	}
	for _, link := range l.waiting {
		link.refuse(closing, cause)
	}
	l.waiting = nil
}

// take empties the lobby, and returns the links in order of arrival.
func (l *Lobby) take() (links []*Link) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	links, l.waiting = l.waiting, nil
	return links
}
