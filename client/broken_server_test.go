package client_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/netsync/transport"
)

func batch(header wire.Header) []byte { return header.Append(wire.AppendBatch(nil), nil) }

func welcome(change func(*wire.Welcome)) []byte {
	w := wire.Welcome{
		Room: "main", Player: 1, Resume: "secret", TickRate: 30,
		Limits: wire.Limits{CommandBytes: 100, CommandsPerSecond: 1, CommandBurst: 1, CommandBytesPerSecond: 100},
	}
	change(&w)
	return w.Append(nil)
}

// saying is a server that sends the same frames on each connection, and then nothing.
func saying(frames ...[]byte) transport.Dialer {
	return func(context.Context, transport.URL) (transport.Conn, error) {
		near, far := transport.Pipe()
		go func() {
			for _, frame := range frames {
				_ = far.WriteFrame(frame) // the client may have seen enough
			}
		}()
		return near, nil
	}
}

func TestJoinFailsOnABrokenServer(t *testing.T) {
	good := welcome(func(*wire.Welcome) {})
	for name, c := range map[string]struct {
		dial transport.Dialer
		want string
	}{
		"silence":         {saying(), "did not answer"},
		"only welcomes":   {saying(good), "could not reconnect"},
		"empty frame":     {saying([]byte{}), "it is empty"},
		"no welcome":      {saying(batch(wire.Header{})), "malformed"},
		"no tick rate":    {saying(welcome(func(w *wire.Welcome) { w.TickRate = 0 })), "makes no sense"},
		"no limits":       {saying(welcome(func(w *wire.Welcome) { w.Limits = wire.Limits{} })), "makes no sense"},
		"resumes nothing": {saying(welcome(func(w *wire.Welcome) { w.Resumed = true })), "makes no sense"},
		"garbage":         {saying(good, []byte{0xff, 1, 2}), "cannot be followed"},
		"unasked answers": {saying(good, batch(wire.Header{Commands: 9})), "only 0 were sent"},
		"oversized frame": {saying(good, make([]byte, 5000)), "frame too large"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			config := client.Config{Logger: slog.New(slog.DiscardHandler), MaxReplicaBytes: 4096}
			config.OnStatus = func(client.Status) { t.Errorf("%s: a callback ran during Join", name) }
			if _, err := client.Join(ctx, c.dial, joinURL, config); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %s", name, err, c.want)
			}
		})
	}
}

func TestJoinEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if _, err := client.Join(ctx, saying(), joinURL, client.Config{}); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestOnlyOneLargeFrameWaitsInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		var read atomic.Int32
		p.tamper(func([]byte) []byte { read.Add(1); return make([]byte, 2<<20) }, nil)
		time.Sleep(time.Second)
		if read.Load() != 1 {
			t.Errorf("%d frames were read", read.Load())
		}
	})
}

func TestNotificationsThatWaitForAKeyframeAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		note := wire.AppendNotification(nil, client.Notification{Name: "big", Data: strings.Repeat("x", 1_000_000)})
		header := wire.Header{Partial: true}
		frame := header.Append(wire.AppendBatch(nil), new(wire.Packer).AppendBlock(nil, note, true))
		p.tamper(func([]byte) []byte { return frame }, nil)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second/30+time.Millisecond)
		defer cancel()
		if err := p.Next(ctx); !errors.Is(err, context.DeadlineExceeded) || p.Stats().DroppedNotifications != 4 {
			t.Errorf("got %v and %+v, want 16 of 20 kept", err, p.Stats())
		}
	})
}

func TestEndlessMismatchesEndTheClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		p.tamper(func(frame []byte) []byte {
			if wire.TypeOf(frame) != wire.TypeBatch {
				return frame
			}
			return batch(wire.Header{HasChecksum: true, Checksum: 12345})
		}, nil)
		if err := p.end(); !errors.Is(err, replica.ErrChecksum) {
			t.Errorf("got %v", err)
		}
	})
}
