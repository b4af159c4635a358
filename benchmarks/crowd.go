package benchmarks

import (
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

const (
	crowdEntities = 10_000 // in a square of fieldSide; another number gets the same density
	crowdClients  = 500
	crowdSight    = 100
	// crowdWarmUp lets the margin of sight fill, so that entities leave views as often
	// as they enter. Before that, batches are smaller than they stay.
	crowdWarmUp = 90
)

// A crowd is a swarm in which each player has one of the entities, and sees around it.
type crowd struct {
	*drifters
	entities []ecs.Entity
	drifts   ecs.Map[drift]
	avatars  map[ecs.Entity]ecs.Entity // by player
	joins    int
}

type steering struct {
	Degrees float32 `check:"min=0,max=360"`
}

// SetUpCrowd is for Tickwire's own packages.
// It gives a room the game of the workload "crowd", for a server to run.
// The room's visibility has to be "sight".
func SetUpCrowd(room *systems.Room) error {
	built, err := writeCrowd(room, crowdEntities)
	if err != nil {
		return err
	}
	return room.AddSystem(systems.Func("script", func(tick *systems.Tick) error {
		built.draw()
		return built.play(tick)
	}))
}

func writeCrowd(room *systems.Room, entities int) (scenario, error) {
	d, err := newDrifters(room.World(), entities, fieldSide*float32(math.Sqrt(float64(entities)/crowdEntities)))
	if err != nil {
		return scenario{}, err
	}
	c := &crowd{drifters: d, entities: d.query.AppendEntities(nil), drifts: ecs.NewMap[drift](d.world), avatars: map[ecs.Entity]ecs.Entity{}}
	room.OnJoin(c.assignAvatar)
	return c.scenario(), systems.Define(room, systems.Command{Name: "steer", From: systems.FromPlayer}, c.steer)
}

// assignAvatar gives a joining player the next entity. The entities are at random positions.
func (c *crowd) assignAvatar(player ecs.Entity, _ any) error {
	if c.joins == len(c.entities) {
		return systems.Refusal("every entity has been given to a player")
	}
	avatar := c.entities[c.joins]
	c.avatars[player], c.joins = avatar, c.joins+1
	return c.world.Add(avatar, components.Owner{Player: player}, components.Sight{Radius: crowdSight})
}

func (c *crowd) steer(s *steering, player ecs.Entity) error {
	c.turn(c.avatars[player], towards(float64(s.Degrees)*math.Pi/180))
	return nil
}

// turn gives an entity a new heading, unless the entity was despawned when its player left.
func (c *crowd) turn(e ecs.Entity, heading drift) {
	if d := c.drifts.Get(e); d != nil {
		*d = heading
	}
}

// scenario returns the scenario of the workload swarm, adapted to entities in more than one
// table.
func (c *crowd) scenario() scenario {
	turning := c.share(5)
	headings := make([]drift, len(turning))
	return scenario{
		warmUp: crowdWarmUp,
		draw:   func() { c.drawTurns(turning, headings) },
		play: func(tick *systems.Tick) error {
			for i, row := range turning {
				c.turn(c.entities[row], headings[i])
			}
			c.move(tick.Delta)
			return nil
		},
	}
}

func newCrowd(entities, clients int) (*scenarioRun, error) {
	room := systems.NewRoom(systems.Config{Sight: true, MaxPlayers: clients, MaxEntities: entities + clients})
	built, err := writeCrowd(room, entities)
	if err != nil {
		return nil, err
	}
	return runScenario(room, built, clients)
}

// crowdClientsFor gives a world that is smaller than the default proportionally fewer clients.
func crowdClientsFor(entities int) int {
	return min(crowdClients, max(entities*crowdClients/crowdEntities, 1))
}

func startCrowd(entities int) (*Trial, error) {
	s, err := newCrowd(entities, crowdClientsFor(entities))
	if err != nil {
		return nil, err
	}
	return timeViews(s), nil
}

// timeViews is like timeServer, but divides the tick's time by the number of entities that the
// clients see.
func timeViews(s *scenarioRun) *Trial {
	trial, seen, ticks := timeServer(s), 0, 0
	prepare, report := trial.Prepare, trial.Report
	trial.Prepare = func() error {
		seen, ticks = seen+s.inSight(), ticks+1
		return prepare()
	}
	trial.Report = func(r *Result) {
		report(r)
		pairs := float64(seen) / float64(ticks)
		r.Clients, r.SeenPerClient = len(s.peers), pairs/float64(len(s.peers))
		r.NsPerEntity *= float64(r.Entities) / pairs
		r.UPerEntity *= float64(r.Entities) / pairs
		r.BytesPerEntity = r.BytesPerTick / pairs
	}
	return trial
}

// inSight sums the moving entities that each client sees. The entities that stand
// for players, which all see, do not count.
func (s *scenarioRun) inSight() (sum int) {
	for _, p := range s.peers {
		sum += len(s.room.Views().Of(p.Player()).Personal())
	}
	return sum
}
