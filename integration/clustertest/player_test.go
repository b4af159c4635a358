//go:build unix

package clustertest

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

type Counter struct{ N int32 }

// A player is a real client that plays in the background.
type player struct {
	t     *testing.T
	room  string
	leave func()

	mutex sync.Mutex
	view
}

// A view is what a player has met so far.
type view struct {
	err   error // that has ended its play
	tick  uint64
	count int

	toSend, sent, confirmed, failed int

	resumes, rejoins int
	// The room's tick has gone back by lostTicks, to a world with restoredCount, at restoredAt.
	lostTicks     int
	restoredCount int
	restoredAt    time.Time
}

func (n *node) join(room string) *player {
	n.t.Helper()
	p, err := n.tryJoin(room)
	testkit.NoError(n.t, err)
	return p
}

// tryJoin asks again after a stall, since a server waits only a second for its last word to be read.
func (n *node) tryJoin(room string) (p *player, err error) {
	for range 3 {
		if p, err = n.joinOnce(room); !errors.Is(err, transport.ErrAborted) {
			break
		}
	}
	return p, err
}

func (n *node) joinOnce(room string) (*player, error) {
	p, url := &player{t: n.t}, n.url
	url.Room = room
	ctx, stop := context.WithCancel(n.t.Context())
	var statuses []client.Status
	c, err := client.Join(ctx, quic.Dial, url.String(), client.Config{
		Name: "player", ReconnectFor: testkit.Patience, Logger: slog.New(slog.DiscardHandler),
		OnStatus: func(status client.Status) { statuses = append(statuses, status) },
	})
	if err != nil {
		stop()
		return nil, err
	}
	p.room = c.Room()
	p.look(c, nil)
	var playing sync.WaitGroup
	playing.Go(func() {
		defer c.Close()
		for p.play(ctx, c) == nil {
			p.look(c, statuses)
			statuses = nil
		}
	})
	p.leave = func() { stop(); playing.Wait() }
	n.t.Cleanup(p.leave)
	return p, nil
}

// play sends a command if one is due, and waits for a tick.
func (p *player) play(ctx context.Context, c *client.Client) (err error) {
	if v := p.now(); v.sent < v.toSend {
		p.change(func(v *view) { v.sent++ })
		err = c.Send("add", nil, p.noteOutcome)
	}
	if err == nil {
		err = c.Next(ctx)
	}
	p.change(func(v *view) { v.err = err })
	return err
}

func (p *player) noteOutcome(err error) {
	p.change(func(v *view) {
		if err == nil {
			v.confirmed++
		} else {
			v.failed++
		}
	})
}

func (p *player) look(c *client.Client, statuses []client.Status) {
	p.change(func(v *view) {
		before := v.tick
		v.tick = c.Replica().Tick()
		for _, counter := range ecs.NewQuery1[Counter](c.World()).All() {
			v.count = int(counter.N)
		}
		for _, status := range statuses {
			switch status {
			case client.Resumed:
				v.resumes++
				v.lostTicks, v.restoredCount, v.restoredAt = max(0, int(before)-int(v.tick)), v.count, time.Now()
			case client.Rejoined:
				v.rejoins++
			case client.Reconnecting:
			}
		}
	})
}

func (p *player) change(edit func(*view)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	edit(&p.view)
}

func (p *player) now() (v view) {
	p.change(func(now *view) { v = *now })
	return v
}

func (p *player) await(what string, isSo func(view) bool) (v view) {
	p.t.Helper()
	testkit.Await(p.t, "the player in "+p.room+" "+what, func() bool { v = p.now(); return isSo(v) || v.err != nil })
	testkit.NoError(p.t, v.err)
	return v
}

// keepAdding sends a command in every tick, until settle.
func (p *player) keepAdding() *player {
	p.change(func(v *view) { v.toSend = 1 << 30 })
	return p
}

// awaitMore waits for n more commands to succeed.
func (p *player) awaitMore(n int) view {
	p.t.Helper()
	want := p.now().confirmed + n
	return p.await("has played on", func(v view) bool { return v.confirmed >= want })
}

func (p *player) settle() view {
	p.t.Helper()
	p.change(func(v *view) { v.toSend = 0 })
	tick := p.now().tick // a command may be about to go out
	return p.await("has all its outcomes", func(v view) bool { return v.tick != tick && v.confirmed+v.failed == v.sent })
}

// add plays for at least n commands, and then rests.
func (p *player) add(n int) view {
	p.t.Helper()
	p.keepAdding().awaitMore(n)
	return p.settle()
}

// awaitReturn waits until the player is back from an outage that began after since.
func (p *player) awaitReturn(since time.Time) view {
	p.t.Helper()
	v := p.await("is back", func(v view) bool { return v.restoredAt.After(since) || v.rejoins > 0 })
	if v.rejoins > 0 {
		p.t.Fatalf("the player in %s has come back as a new one", p.room)
	}
	return v
}

// wantExactCount checks that each command of a room's players has run once.
func wantExactCount(t *testing.T, players ...*player) (sent int) {
	t.Helper()
	for _, p := range players {
		v := p.settle()
		if sent += v.sent; v.failed > 0 || v.rejoins > 0 {
			t.Errorf("a player in %s has met %+v", p.room, v)
		}
	}
	for _, p := range players {
		if v := p.await("has seen every command", func(v view) bool { return v.count >= sent || t.Failed() }); v.count != sent {
			t.Errorf("%s has counted %d of %d commands", p.room, v.count, sent)
		}
	}
	return sent
}
