package rooms

import (
	"context"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync"
)

const (
	reportEvery = 250 * time.Millisecond
	// resumeWait is less than a client waits when it dials again. It is to hear that this
	// node is alive, and ask it again, rather than move on to one that may not be.
	resumeWait = 3 * time.Second
)

// A movedError says which other node a client should ask.
type movedError struct{ address string }

func (e movedError) Error() string { return "the room is at " + e.address }

func moveTo(address string) error {
	if address == "" {
		return nil
	}
	return movedError{address}
}

// place returns nil if this server should run the room that a client has named.
func (s *Set) place(ctx context.Context, request netsync.Request) error {
	if s.shared == nil || s.isRunning(request.Room) {
		return nil
	}
	if request.Resuming() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, resumeWait)
		defer cancel()
	}
	address, err := s.shared.Place(ctx, request.Room, request.WasSent)
	if err != nil {
		return err
	}
	return moveTo(address)
}

func (s *Set) isRunning(name string) bool {
	h := s.find(name)
	if h == nil {
		return false
	}
	_, phase := h.status()
	return phase == running
}

// placeAny returns nil if this server should find a seat for a client that takes any.
func (s *Set) placeAny(request netsync.Request, tried map[*host]bool) error {
	if s.shared == nil || request.WasSent || slices.ContainsFunc(s.all(), func(h *host) bool { return !tried[h] && h.freeSeats() > 0 }) {
		return nil
	}
	return moveTo(s.shared.PlaceAny())
}

// keepReporting tells the other nodes of this one, and the rooms of them, until ctx ends.
func (s *Set) keepReporting(ctx context.Context) {
	defer s.shared.Report(saves.Load{Leaving: true})
	for {
		load := s.load()
		if s.shared.Report(load); load.Rooms == 0 {
			s.tickedAt.Store(int64(time.Since(s.born))) // nothing has stalled
		}
		var addresses []string
		for _, node := range s.shared.Nodes() {
			addresses = append(addresses, node.Address)
		}
		if known := s.nodes.Load(); known == nil || !slices.Equal(*known, addresses) {
			s.nodes.Store(&addresses)
		}
		select {
		case <-time.After(reportEvery):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Set) load() (load saves.Load) {
	hosts := s.all()
	for _, h := range hosts {
		if info, phase := h.status(); phase == running {
			load.Rooms, load.Players = load.Rooms+1, load.Players+info.Players
			load.HasSeat = load.HasSeat || h.freeSeats() > 0
		}
	}
	load.Full = len(hosts) >= s.config.MaxRooms
	return load
}

func (h *host) tellNodes() {
	if nodes := h.set.nodes.Load(); nodes != h.nodes {
		h.nodes = nodes
		h.replicator.SetNodes(*nodes)
	}
}
