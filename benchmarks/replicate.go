package benchmarks

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const replicationGroup = "replication"

var replicationWorkloads = []Workload{
	{"swarm", "move, detect and encode: all entities move, and 5% turn", replicationGroup, 18, 100_000, startScenario(swarm, timeServer)},
	{"million", "swarm with a million entities, on all cores and in turn on one", replicationGroup, 0, 1_000_000, onAllCores(startScenario(swarm, timeServer))},
	{"swarm-decode", "decode and apply the batches of swarm", replicationGroup, 20, 100_000, startScenario(swarm, timeDecoding)},
	{"idle", "a tick in which nothing changes", replicationGroup, 1, 100_000, startScenario(idle, timeServer)},
	{"sparse", "a different random 10% of the entities move", replicationGroup, 0, 10_000, startScenario(sparse, timeServer)},
	{"jitter", "all entities take a random step, and 1% are replaced", replicationGroup, 0, 10_000, startScenario(jitter, timeServer)},
	{"snakes", "each list of 200 cells gains a head and loses its tail", replicationGroup, 0, 100, startScenario(snakes, timeServer)},
	{"snapshot", "a client joins swarm late: the server's work and its own", replicationGroup, 0, 10_000, startScenario(swarm, timeJoin)},
	{"crowd", "500 clients each see their part of swarm; per client and seen entity", replicationGroup, 33, crowdEntities, startCrowd},
	{"crowd-walls", "crowd with line of sight, among walls on a large map", replicationGroup, crowdWallsTarget, crowdEntities, startCrowdWalls},
}

// A scenario describes what happens in a replicated world in each tick.
type scenario struct {
	draw    func()                    // makes the next tick's random choices
	play    func(*systems.Tick) error // carries them out, as a system
	changed int                       // how many entities that changes
	warmUp  int                       // the ticks until every entity has moved once, which the delta encoding predicts from
}

// A scenarioRun is a room that runs a scenario, with its clients.
type scenarioRun struct {
	*clientGroup
	scenario
}

// A scenarioBuilder fills a room with entities, and returns what happens to them.
type scenarioBuilder func(room *systems.Room, entities int) (scenario, error)

// startScenario makes a workload's Start from a scenario and a function that chooses which
// work is timed.
func startScenario(build scenarioBuilder, timed func(*scenarioRun) *Trial) func(int) (*Trial, error) {
	return func(entities int) (*Trial, error) {
		s, err := newScenarioRun(build, entities)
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

func newScenarioRun(build scenarioBuilder, entities int) (*scenarioRun, error) {
	const spare = 2 // for a player, and the one that it follows
	room := systems.NewRoom(systems.Config{MaxEntities: entities + spare})
	built, err := build(room, entities)
	if err != nil {
		return nil, err
	}
	return runScenario(room, built, 1)
}

// runScenario starts a room, lets clients join, and runs the warm-up ticks.
func runScenario(room *systems.Room, built scenario, clients int) (*scenarioRun, error) {
	s := &scenarioRun{newClientGroup(room, wire.Limits{}), built}
	if err := errors.Join(room.AddSystem(systems.Func("script", s.play)), room.Start()); err != nil {
		return nil, err
	}
	err := s.join(clients, s.tick)
	for i := 0; i < s.warmUp && err == nil; i++ {
		err = errors.Join(s.tick(), s.sync())
	}
	return s, err
}

func (s *scenarioRun) tick() error {
	s.draw()
	return s.room.Tick()
}

// verify calls check, and also fails if a client has been disconnected or has needed a second
// keyframe.
func (s *scenarioRun) verify() error {
	for i, p := range s.peers {
		if p.Closed != nil || p.Keyframes != 1 {
			return fmt.Errorf("player %d got %d keyframes instead of 1, or was disconnected (%v)", i+1, p.Keyframes, p.Closed)
		}
	}
	return s.check()
}

// timeServer times the server's whole tick, up to the frame in the client's queue.
func timeServer(s *scenarioRun) *Trial {
	totals := newTickTotals(s.clientGroup)
	return &Trial{
		Prepare: func() error {
			s.draw()
			return totals.addTick()
		},
		Step:  s.room.Tick,
		Check: func() error { return errors.Join(totals.addTick(), s.verify()) },
		Report: func(r *Result) {
			totals.report(r)
			if s.changed > 0 {
				r.BytesPerEntity = r.BytesPerTick / float64(s.changed)
			}
		},
	}
}

// timeDecoding times the client, from the frame in its queue to its updated world.
func timeDecoding(s *scenarioRun) *Trial {
	return &Trial{Prepare: s.tick, Step: s.sync, Check: s.verify}
}

// timeJoin times a late join, from the request to a complete replica.
func timeJoin(s *scenarioRun) *Trial {
	return &Trial{
		Prepare: s.leave,
		Step:    func() error { return s.join(1, s.tick) },
		Check:   s.verify,
		Report:  func(r *Result) { r.BytesPerEntity = float64(s.bytes()) / float64(r.Entities) },
	}
}

func (s *scenarioRun) leave() error {
	err := s.peers[0].Link.Deliver([]byte{byte(wire.TypeGoodbye)})
	s.peers = nil
	return errors.Join(err, s.tick())
}
