package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// sweepEvery is far longer than a save takes to commit, or a replica to catch up.
	sweepEvery   = 30 * time.Minute
	sweepTimeout = 5 * time.Minute
)

// keepSweeping removes what crashes and failed writes have left behind. Each node sweeps
// less often the more there are.
func (n *Node) keepSweeping() {
	var strays map[string]bool
	for {
		select {
		case <-time.After(sweepEvery + rand.N(sweepEvery*time.Duration(1+len(n.roster.living())))):
		case <-n.life.Done():
			return
		}
		var err error
		if strays, err = n.sweep(n.life, strays); err != nil && n.life.Err() == nil {
			n.config.Logger.Warn("unused saves were not swept up", "cause", err.Error())
		}
	}
}

// sweep returns the subjects of the archive that no room uses. It purges those that the sweep
// before found too: a save that is on its way to a commit is never a stray twice.
func (n *Node) sweep(ctx context.Context, earlier map[string]bool) (strays map[string]bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	if strays, err = n.findStrays(ctx); err != nil {
		return nil, err
	}
	for subject := range strays {
		if !earlier[subject] {
			continue
		}
		if err := n.archive.leader.Purge(ctx, jetstream.WithPurgeSubject(subject)); err != nil {
			return nil, err
		}
	}
	return strays, nil
}

// findStrays reads the rooms one by one, since a watch may pass over a key that is being written.
func (n *Node) findStrays(ctx context.Context) (map[string]bool, error) {
	_, stored, err := n.subjects(ctx, n.archive.streamName(), ">")
	if err != nil {
		return nil, err
	}
	strays := map[string]bool{}
	for subject := range stored {
		strays[subject] = true
	}
	directory, rooms, err := n.subjects(ctx, streamOf(n.rooms), "$KV.*."+roomPrefix+"*")
	if err != nil {
		return nil, err
	}
	for room := range rooms {
		kept, err := tidyRecord(ctx, directory, room)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", room, err) // any object could be its save
		}
		for _, subject := range append(n.archive.subjectsOf(kept.Save), n.archive.subjectsOf(kept.Previous)...) {
			delete(strays, subject)
		}
	}
	return strays, nil
}

func (n *Node) subjects(ctx context.Context, name, filter string) (jetstream.Stream, map[string]uint64, error) {
	stream, err := n.archive.js.Stream(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(filter))
	if err != nil {
		return nil, nil, err
	}
	return stream, info.State.Subjects, nil
}

// tidyRecord returns a room's saves, or purges the marker that its deletion has left. The
// bucket's own PurgeDeletes would also take a record that has been written meanwhile.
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
