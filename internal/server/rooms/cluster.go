package rooms

import (
	"context"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync"
)

const (
	reportEvery = 250 * time.Millisecond
	// resumeWait bounds how long this node looks for the room of a reconnecting client. It is shorter than the time
	// that the client waits for an answer. So the client hears that this node is alive and asks it again, instead
	// of moving on to a node that may be dead.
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

// place returns nil if this server should run the room that a client has named. If another node should, the error
// is a movedError.
func (s *Set) place(ctx context.Context, request netsync.Request) error {
	if s.cluster == nil || s.isRunning(request.Room) {
		return nil
	}
	if request.Resuming() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, resumeWait)
		defer cancel()
	}
	address, err := s.cluster.Place(ctx, request.Room, request.WasSent)
	if err != nil {
		return err
	}
	return moveTo(address)
}

func (s *Set) isRunning(name string) bool {
	r := s.find(name)
	return r != nil && r.status.is(running)
}

// placeAny returns nil if this server should find a seat for a client that takes any room of a kind.
func (s *Set) placeAny(request netsync.Request, kind string, tried map[*roomRunner]bool) error {
	if s.cluster == nil || request.WasSent || slices.ContainsFunc(s.all(), func(r *roomRunner) bool { return !tried[r] && r.status.freeSeats(kind) > 0 }) {
		return nil
	}
	return moveTo(s.cluster.PlaceAny(kind))
}

// keepReporting reports this node's load to the cluster, and keeps Set.nodes up to date, until ctx ends.
func (s *Set) keepReporting(ctx context.Context) {
	defer s.cluster.Report(saves.Load{Leaving: true})
	for {
		load := s.load()
		s.cluster.Report(load)
		if load.Rooms == 0 {
			s.noteProgress(time.Now()) // Without rooms, nothing can have stalled.
		}
		var addresses []string
		for _, node := range s.cluster.Nodes() {
			addresses = append(addresses, node.Address)
		}
		if known := s.nodes.Load(); known == nil || !slices.Equal(*known, addresses) {
			s.nodes.Store(&addresses)
		}
		if !wait.Sleep(ctx, reportEvery) {
			return
		}
	}
}

func (s *Set) load() (load saves.Load) {
	runners := s.all()
	for _, r := range runners {
		if info, phase := r.status.get(); phase == running {
			load.Rooms, load.Players = load.Rooms+1, load.Players+info.Players
			if r.status.freeSeats(info.Kind) > 0 {
				load.AddSeat(info.Kind)
			}
		}
	}
	load.Full = len(runners) >= s.config.MaxRooms
	return load
}

// sendNodeList tells the room's clients the addresses of the nodes, if they have changed.
func (r *roomRunner) sendNodeList() {
	if nodes := r.set.nodes.Load(); nodes != r.sentNodes {
		r.sentNodes = nodes
		r.replicator.Nodes.Set(*nodes)
	}
}
