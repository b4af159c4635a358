package benchmarks

import (
	"errors"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// SwarmFrames runs the workload "swarm" for some ticks, so that a client in another language can decode it. It
// returns all that one client is sent, from its Welcome on, and the x and y at which that client ends up seeing each entity.
func SwarmFrames(entities, ticks int) (frames [][]byte, places map[ecs.Entity][2]float64, err error) {
	room := systems.NewRoom(systems.Config{MaxEntities: entities + 1})
	built, err := swarm(room, entities)
	if err != nil {
		return nil, nil, err
	}
	s, err := runScenario(room, built, 0)
	if err != nil {
		return nil, nil, err
	}
	client := stepclient.Join(s.replicator, netsync.Request{})
	s.peers = append(s.peers, client)
	for ; ticks > 0 && err == nil; ticks-- {
		err = s.tick()
		for _, frame := range client.Frames() {
			frames, err = append(frames, frame), errors.Join(err, client.Take(frame))
		}
	}
	places = map[ecs.Entity][2]float64{}
	positions := ecs.NewMap[components.Position](client.World())
	for _, e := range client.World().Query(ecs.Filter{}).AppendEntities(nil) {
		if at := positions.Get(e); at != nil {
			places[e] = [2]float64{float64(at.X), float64(at.Y)}
		}
	}
	return frames, places, errors.Join(err, s.verify())
}
