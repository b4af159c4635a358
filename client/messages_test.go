package client

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// An echo is a server that greets each client and sends its messages back.
type echo struct {
	*netsync.Replicator
	mail   *netsync.Mail
	mutex  sync.Mutex
	newest transport.Conn
	full   int
}

func (e *echo) Intake() {
	for _, d := range e.mail.Received() {
		if d.Message == nil {
			e.send(d.Player, "hello", nil)
		} else {
			e.send(d.Player, d.Message.Topic, d.Message.Data)
		}
	}
}

func (*echo) Observe() {}

func (e *echo) send(player ecs.Entity, topic string, data any) {
	if errors.Is(e.mail.Send(player, topic, data), netsync.ErrMailFull) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.full++
	}
}

func (e *echo) cut() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.newest.Abort()
}

func joinEcho(t *testing.T, onMessage func(topic string, data any)) (*echo, *Client) {
	room := systems.NewRoom(systems.Config{})
	e := &echo{Replicator: netsync.New(room, netsync.Config{})}
	e.mail = e.OpenMail()
	room.Attach(e)
	if err := room.Start(); err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		for t.Context().Err() == nil && room.Tick() == nil {
			time.Sleep(time.Second / 30)
		}
		e.Close("over")
	})
	dial := func(context.Context, transport.URL) (transport.Conn, error) {
		near, far := transport.Pipe()
		running.Go(func() {
			if request, err := netsync.ReadRequest(far); err == nil {
				e.Lobby.Open(request).Serve(far)
			}
		})
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.newest = near
		return near, nil
	}
	c, err := newClient(dial, "tickwire://memory", Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	c.onMessage = onMessage
	if err := c.join(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close(); running.Wait() })
	return e, c
}

func TestMessagesGoBothWaysOnceAndInOrderAcrossReconnects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		server, c := joinEcho(t, func(topic string, data any) { got = append(got, fmt.Sprint(topic, data)) })
		want := []string{"hello<nil>"}
		for n := 0; n < 300 || len(got) < len(want) && n < 1000; n++ {
			for i := 0; i < 3 && n < 300; i++ {
				want = append(want, fmt.Sprint("n", 3*n+i))
				if err := c.sendMessage("n", 3*n+i, nil); err != nil {
					t.Fatal(err)
				}
			}
			if n%37 == 5 {
				time.Sleep(time.Duration(n) * time.Millisecond)
				server.cut()
			}
			if err := c.Next(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, want) || c.Stats().Reconnects < 5 || c.Pending() != 0 {
			t.Errorf("%d of %d messages came back, after %d reconnects: %v", len(got), len(want), c.Stats().Reconnects, got)
		}
	})
}

func TestMessagesPastTheirLimitsAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, c := joinEcho(t, nil)
		if err := c.sendMessage("big", strings.Repeat("x", 400<<10), nil); err == nil || !strings.Contains(err.Error(), "the limit is") {
			t.Errorf("an oversized message gave %v", err)
		}
		refused := 0
		for range 20 {
			if err := c.sendMessage("big", strings.Repeat("x", 300<<10), func(err error) {
				if err != nil && strings.Contains(err.Error(), "too many messages") {
					refused++
				}
			}); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(2 * time.Second) // the client reads nothing meanwhile
		for c.messages > 0 {
			if err := c.Next(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		server.mutex.Lock()
		defer server.mutex.Unlock()
		if refused < 10 || server.full == 0 {
			t.Errorf("%d messages were refused, and the server's mail was full %d times", refused, server.full)
		}
	})
}
