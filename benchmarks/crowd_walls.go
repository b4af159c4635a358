package benchmarks

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

const (
	crowdMapSide = 1024 // for crowdEntities
	// Straight walls of crowdWallLength tiles, one for every tilesPerWall, hide about 60% of what is within a client's
	// radius. Denser walls hide more, and leave less to send.
	crowdWallLength = 8
	tilesPerWall    = 400
	// crowdWallsTarget is twice the target of crowd, whose clients see 311 entities each, but is per entity of the world.
	crowdWallsTarget = 2 * 33 * 311 * crowdClients / crowdEntities
)

// newWalledCrowd returns a crowd on a map. The entities drift through the walls.
func newWalledCrowd(config systems.Config, entities, clients int, build func(*space.Map) error) (*scenarioRun, error) {
	config.MaxPlayers = clients
	room := systems.NewRoom(config)
	built, err := writeCrowd(room, entities)
	if err != nil {
		return nil, err
	}
	side := max(int(crowdMapSide*math.Sqrt(float64(entities)/crowdEntities)), crowdWallLength)
	m, err := room.Maps().New(side, side, space.MapOptions{})
	if err == nil {
		err = build(m)
	}
	if err != nil {
		return nil, err
	}
	return runScenario(room, built, clients)
}

// scatteredWalls builds a wall at a random place of a square map for every so many tiles.
func scatteredWalls(tilesPerWall int) func(*space.Map) error {
	return func(m *space.Map) (err error) {
		side, _ := m.Size()
		random := rand.New(rand.NewPCG(3, 4))
		for wall := range side * side / tilesPerWall {
			x, y, upright := random.IntN(side-crowdWallLength+1), random.IntN(side-crowdWallLength+1), wall%2
			for i := 0; i < crowdWallLength && err == nil; i++ {
				err = m.SetSolid(float64(x+i*(1-upright)), float64(y+i*upright), true)
			}
		}
		return err
	}
}

func startCrowdWalls(entities int) (*Trial, error) {
	s, err := newWalledCrowd(systems.Config{LineOfSight: true}, entities, crowdClientsFor(entities), scatteredWalls(tilesPerWall))
	if err != nil {
		return nil, err
	}
	trial := timeServer(s)
	check := trial.Check
	trial.Check = func() error { return errors.Join(check(), s.checkLinesOfSight()) }
	return trial, nil
}

// checkLinesOfSight casts a ray to each entity within a client's radius, and compares the result with the client's
// view. It leaves out what is in a wall or at the edge of a tile, where sight has rules of its own.
func (s *scenarioRun) checkLinesOfSight() error {
	walls, b := s.room.Maps().Walls(), s.room.Builtins()
	isInTheOpen := func(p space.Point) bool {
		x, y := math.Floor(p.X), math.Floor(p.Y)
		return !walls.Solid(int(x), int(y)) && max(math.Abs(p.X-x-0.5), math.Abs(p.Y-y-0.5)) < 0.499
	}
	for _, peer := range s.peers {
		at := *b.Position.Get(s.room.AppendOwned(nil, peer.Player())[0])
		for _, e := range s.room.AppendNear(nil, at, crowdSight) {
			from, to := space.XY.Project(at), space.XY.Project(*b.Position.Get(e))
			if seen := s.room.Sees(peer.Player(), e); isInTheOpen(from) && isInTheOpen(to) && seen == walls.Blocks(from, to) {
				return fmt.Errorf("from %v, the entity at %v is seen: %v, but a ray says otherwise", from, to, seen)
			}
		}
	}
	return nil
}
