package cluster

import (
	"context"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"
)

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
