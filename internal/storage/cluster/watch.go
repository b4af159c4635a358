package cluster

import (
	"context"
	"errors"
	"iter"

	"github.com/nats-io/nats.go/jetstream"
)

// updates yields the present entries of a bucket, then nil, and then each change. It always ends with an
// error, at the latest when ctx ends.
func updates(ctx context.Context, bucket jetstream.KeyValue) iter.Seq2[jetstream.KeyValueEntry, error] {
	return func(yield func(jetstream.KeyValueEntry, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		watcher, err := bucket.Watch(ctx, jetstream.AllKeys, jetstream.IgnoreDeletes())
		if err != nil {
			yield(nil, err)
			return
		}
		defer func() { go drain(watcher.Updates()) }()
		for {
			select {
			case entry, isOpen := <-watcher.Updates():
				if !isOpen {
					yield(nil, errors.New("the watch has ended"))
					return
				} else if !yield(entry, nil) {
					return
				}
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			}
		}
	}
}

// drain discards a stopped watcher's remaining entries, so that the watcher's goroutine can end.
func drain(entries <-chan jetstream.KeyValueEntry) {
	for range entries { // Receiving is all there is to do.
	}
}
