package cluster

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

// patience ends any wait for something that will never happen.
const patience = time.Minute

func await(t testing.TB, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !isSo(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func configFor(url string) Config {
	return Config{URL: url, Name: "test", QuotaBytes: 1 << 30, Logger: slog.New(slog.DiscardHandler)}
}

// newCluster returns the settings of a cluster on a NATS server of its own.
func newCluster(t *testing.T) Config {
	t.Parallel()
	return configFor(testnats.Start(t).URL())
}

func open(t testing.TB, config Config) *Node {
	t.Helper()
	n, err := Open(testkit.Context(t), config)
	testkit.NoError(t, err)
	t.Cleanup(func() { n.Close() })
	return n
}

func enter(t testing.TB, config Config, address string) *Node {
	t.Helper()
	n := open(t, config)
	testkit.NoError(t, n.Enter(testkit.Context(t), address, "game"))
	return n
}

// take claims a room, and checks what it has left behind.
func take(t testing.TB, n *Node, room, body string, final bool) saves.Claim {
	t.Helper()
	c, save, err := n.Claim(testkit.Context(t), room)
	testkit.NoError(t, err)
	testkit.Equal(t, string(save.Body), body)
	testkit.Equal(t, save.Final, final)
	return c
}

func write(t testing.TB, c saves.Claim, body string) {
	t.Helper()
	testkit.NoError(t, c.Write(testkit.Context(t), []byte(body)))
}

func refusal(t testing.TB, n *Node, room string) error {
	_, _, err := n.Claim(testkit.Context(t), room)
	return err
}

// messages counts what a stream holds. A small save is two.
func messages(t testing.TB, n *Node, stream string) int {
	t.Helper()
	s, err := n.archive.js.Stream(testkit.Context(t), stream)
	testkit.NoError(t, err)
	return int(s.CachedInfo().State.Msgs)
}

// A flakyBucket does what NATS may do in an election.
type flakyBucket struct {
	jetstream.KeyValue
	losses atomic.Int32              // so many writes happen and get no answer
	stale  []jetstream.KeyValueEntry // what the next reads give; nil for "not found"
}

func flakyRooms(n *Node) *flakyBucket {
	b := &flakyBucket{KeyValue: n.rooms}
	n.rooms = b
	return b
}

func (b *flakyBucket) answer(err error) error {
	if err == nil && b.losses.Load() > 0 {
		b.losses.Add(-1)
		return context.DeadlineExceeded
	}
	return err
}

func (b *flakyBucket) Create(ctx context.Context, key string, value []byte, options ...jetstream.KVCreateOpt) (uint64, error) {
	revision, err := b.KeyValue.Create(ctx, key, value, options...)
	return revision, b.answer(err)
}

func (b *flakyBucket) Update(ctx context.Context, key string, value []byte, last uint64) (uint64, error) {
	revision, err := b.KeyValue.Update(ctx, key, value, last)
	return revision, b.answer(err)
}

func (b *flakyBucket) Delete(ctx context.Context, key string, options ...jetstream.KVDeleteOpt) error {
	return b.answer(b.KeyValue.Delete(ctx, key, options...))
}

func (b *flakyBucket) Get(ctx context.Context, key string) (entry jetstream.KeyValueEntry, err error) {
	if len(b.stale) == 0 {
		return b.KeyValue.Get(ctx, key)
	}
	if entry, b.stale = b.stale[0], b.stale[1:]; entry == nil {
		return nil, jetstream.ErrKeyNotFound
	}
	return entry, nil
}
