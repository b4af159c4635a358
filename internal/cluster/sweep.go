package cluster

import (
	"context"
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
		if err := n.archive.stream.Purge(ctx, jetstream.WithPurgeSubject(subject)); err != nil {
			return nil, err
		}
	}
	return strays, n.rooms.PurgeDeletes(ctx)
}

func (n *Node) findStrays(ctx context.Context) (map[string]bool, error) {
	stream, err := n.archive.js.Stream(ctx, n.archive.streamName())
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return nil, err
	}
	strays := map[string]bool{}
	for subject := range info.State.Subjects {
		strays[subject] = true
	}
	for entry, err := range updates(ctx, n.rooms, roomPrefix+"*") {
		if err != nil || entry == nil {
			return strays, err
		}
		r, err := parseRecord(entry.Value())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Key(), err) // any object could be its save
		}
		for _, subject := range n.archive.subjectsOf(r.Save) {
			delete(strays, subject)
		}
	}
	return strays, nil
}
