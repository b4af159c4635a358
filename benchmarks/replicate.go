package benchmarks

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const replicationGroup = "replication"

var replicationWorkloads = []Workload{
	{"swarm", "move, detect and encode: all entities move, and 5% turn", replicationGroup, 18, 100_000, staging(swarm, serving)},
	{"million", "swarm with a million entities, on all cores and in turn on one", replicationGroup, 0, 1_000_000, onAllCores(staging(swarm, serving))},
	{"swarm-decode", "decode and apply the batches of swarm", replicationGroup, 20, 100_000, staging(swarm, decoding)},
	{"idle", "a tick in which nothing changes", replicationGroup, 1, 100_000, staging(idle, serving)},
	{"sparse", "a different random 10% of the entities move", replicationGroup, 0, 10_000, staging(sparse, serving)},
	{"jitter", "all entities take a random step, and 1% are replaced", replicationGroup, 0, 10_000, staging(jitter, serving)},
	{"snakes", "each list of 200 cells gains a head and loses its tail", replicationGroup, 0, 100, staging(snakes, serving)},
	{"snapshot", "a client joins swarm late: the server's work and its own", replicationGroup, 0, 10_000, staging(swarm, joining)},
	{"crowd", "500 clients each see their part of swarm; per client and seen entity", replicationGroup, 33, crowdEntities, startCrowd},
	{"crowd-wide", "the same clients in ten times the world, at the same density", replicationGroup, 0, 10 * crowdEntities, startCrowd},
}

// A script is what happens in a replicated world.
type script struct {
	draw    func()                    // makes the next tick's random choices
	play    func(*systems.Tick) error // carries them out, as a system
	changed int                       // how many entities that changes
	warmUp  int                       // the ticks that it takes to give every entity a last step
}

// A scene is a room that plays a script to its clients.
type scene struct {
	*audience
	script
}

// An author fills a room with entities, and returns what happens to them.
type author func(room *systems.Room, entities int) (script, error)

// staging makes a workload's Start from a scene and the part of it that is timed.
func staging(write author, timed func(*scene) *Trial) func(int) (*Trial, error) {
	return func(entities int) (*Trial, error) {
		s, err := newScene(write, entities)
		if err != nil {
			return nil, err
		}
		return timed(s), nil
	}
}

func onAllCores(start func(int) (*Trial, error)) func(int) (*Trial, error) {
	return func(entities int) (*Trial, error) {
		trial, err := start(entities)
		if err == nil {
			trial.allCores = true
		}
		return trial, err
	}
}

func newScene(write author, entities int) (*scene, error) {
	const spare = 2 // for a player, and the one that it follows
	room := systems.NewRoom(systems.Config{MaxEntities: entities + spare})
	written, err := write(room, entities)
	if err != nil {
		return nil, err
	}
	return perform(room, written, 1)
}

// perform starts a room, lets clients join, and warms up.
func perform(room *systems.Room, written script, clients int) (*scene, error) {
	s := &scene{newAudience(room), written}
	if err := errors.Join(room.AddSystem(systems.Func("script", s.play)), room.Start()); err != nil {
		return nil, err
	}
	err := s.join(clients, s.tick)
	for i := 0; i < s.warmUp && err == nil; i++ {
		err = errors.Join(s.tick(), s.sync())
	}
	return s, err
}

func (s *scene) tick() error {
	s.draw()
	return s.room.Tick()
}

// verify is check for clients that have no reason to be gone or to start over.
func (s *scene) verify() error {
	for i, p := range s.peers {
		if p.Closed != nil || p.Keyframes != 1 {
			return fmt.Errorf("player %d got %d keyframes, and the farewell %v", i+1, p.Keyframes, p.Closed)
		}
	}
	return s.check()
}

// serving times the server's whole tick, up to the frame in the client's queue.
func serving(s *scene) *Trial {
	books := newLedger(s.audience)
	return &Trial{
		Prepare: func() error {
			s.draw()
			return books.settle()
		},
		Step:  s.room.Tick,
		Check: func() error { return errors.Join(books.settle(), s.verify()) },
		Report: func(r *Result) {
			books.report(r)
			if s.changed > 0 {
				r.BytesPerEntity = r.BytesPerTick / float64(s.changed)
			}
		},
	}
}

// decoding times the client, from the frame in its queue to its world.
func decoding(s *scene) *Trial {
	return &Trial{Prepare: s.tick, Step: s.sync, Check: s.verify}
}

// joining times a late join, from the request to a whole replica.
func joining(s *scene) *Trial {
	return &Trial{
		Prepare: s.leave,
		Step:    func() error { return s.join(1, s.tick) },
		Check:   s.verify,
		Report:  func(r *Result) { r.BytesPerEntity = float64(s.bytes()) / float64(r.Entities) },
	}
}

func (s *scene) leave() error {
	err := s.peers[0].Link.Deliver([]byte{byte(wire.TypeGoodbye)})
	s.peers = nil
	return errors.Join(err, s.tick())
}
