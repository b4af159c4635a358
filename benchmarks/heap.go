package benchmarks

import (
	"errors"
	"runtime"

	"github.com/tickwire/tickwire/internal/bots/stepclient"
)

// ServerHeap is for Tickwire's own packages.
// It returns the bytes of heap that the server of a running swarm holds. Its
// client keeps no replica. Nothing else in the program should allocate meanwhile.
func ServerHeap(entities int) (float64, error) {
	before := liveHeap()
	s, err := newScenarioRun(swarm, entities)
	if err != nil {
		return 0, err
	}
	defer runtime.KeepAlive(s)
	s.peers[0].Replica, s.peers[0].Updater = nil, nil
	for range 3 {
		if err := errors.Join(s.tick(), s.acknowledge(s.peers)); err != nil {
			return 0, err
		}
	}
	return liveHeap() - before, nil
}

// acknowledge makes clients acknowledge their frames without decoding them.
func (s *scenarioRun) acknowledge(clients []*stepclient.Peer) error {
	for _, client := range clients {
		ended, lost := client.Link.Drain(func([]byte) error { return nil })
		if ended {
			return errors.Join(errors.New("a client's link has ended"), lost)
		}
		if err := errors.Join(lost, client.Acknowledge(s.room.Now().Number)); err != nil {
			return err
		}
	}
	return nil
}

func liveHeap() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // A sync.Pool keeps its content through one collection.
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}
