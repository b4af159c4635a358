package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// collectEvery is the least time between a node's garbage collections. It is far longer than a save takes to
	// commit, or a replica to catch up.
	collectEvery   = 30 * time.Minute
	collectTimeout = 5 * time.Minute
)

// keepCollectingGarbage removes what crashes and failed writes have left behind. The more nodes there are, the
// less often each node does so.
func (n *Node) keepCollectingGarbage() {
	var unused map[string]bool
	for {
		if !wait.Sleep(n.ctx, collectEvery+rand.N(collectEvery*time.Duration(1+len(n.membership.living())))) {
			return
		}
		var err error
		if unused, err = n.collectGarbage(n.ctx, unused); err != nil && n.ctx.Err() == nil {
			n.config.Logger.Warn("unused saves could not be removed", "cause", err.Error())
		}
	}
}

// collectGarbage returns the subjects of the save bucket that no room uses. It purges only those that were
// also unused in the earlier run, so that it never takes a save that is about to be committed.
func (n *Node) collectGarbage(ctx context.Context, earlier map[string]bool) (unused map[string]bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, collectTimeout)
	defer cancel()
	if unused, err = n.findUnused(ctx); err != nil {
		return nil, err
	}
	for subject := range unused {
		if !earlier[subject] {
			continue
		}
		if err := n.saveBucket.leader.Purge(ctx, jetstream.WithPurgeSubject(subject)); err != nil {
			return nil, err
		}
	}
	return unused, nil
}

// findUnused reads the rooms' records one by one, since a watch may skip a key that is being written.
func (n *Node) findUnused(ctx context.Context) (map[string]bool, error) {
	_, stored, err := n.subjects(ctx, n.saveBucket.streamName(), ">")
	if err != nil {
		return nil, err
	}
	unused := map[string]bool{}
	for subject := range stored {
		unused[subject] = true
	}
	directory, rooms, err := n.subjects(ctx, streamOf(n.rooms), "$KV.*."+roomPrefix+"*")
	if err != nil {
		return nil, err
	}
	for room := range rooms {
		kept, err := tidyRecord(ctx, directory, room)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", room, err) // Any object could be this room's save, so nothing may be purged.
		}
		for _, subject := range append(n.saveBucket.subjectsOf(kept.Save), n.saveBucket.subjectsOf(kept.Previous)...) {
			delete(unused, subject)
		}
	}
	return unused, nil
}

func (n *Node) subjects(ctx context.Context, name, filter string) (jetstream.Stream, map[string]uint64, error) {
	stream, err := n.saveBucket.js.Stream(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(filter))
	if err != nil {
		return nil, nil, err
	}
	return stream, info.State.Subjects, nil
}

// tidyRecord returns the saves that a room's record names. If the record has been deleted, tidyRecord purges the
// delete marker instead. The bucket's own PurgeDeletes would also remove a record that has been written meanwhile.
func tidyRecord(ctx context.Context, directory jetstream.Stream, subject string) (history, error) {
	last, err := directory.GetLastMsgForSubject(ctx, subject)
	switch {
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return history{}, nil
	case err != nil:
		return history{}, err
	case len(last.Data) == 0:
		return history{}, directory.Purge(ctx, jetstream.WithPurgeSubject(subject), jetstream.WithPurgeSequence(last.Sequence+1))
	}
	r, err := parseRecord(last.Data)
	return r.history, err
}
