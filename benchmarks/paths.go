package benchmarks

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
	"github.com/tickwire/tickwire/systems"
)

const (
	spaceGroup  = "space"
	mazeSide    = 256
	seekTargets = 4
	seekSpeed   = 4 // in tiles a second, for targets and seekers alike
)

var pathWorkloads = []Workload{
	{"seek", "a room's tick in which seekers chase 4 moving targets through a 256 by 256 maze", spaceGroup, 100, 10_000, startSeek},
	{"path", "a path between opposite corners of a 256 by 256 maze whose tiles have just changed", spaceGroup, 2e6, 1, startPath},
}

// mazeDistances returns the steps from one tile of a maze to each open tile.
func mazeDistances(walls *space.Walls, from tile) map[tile]int {
	steps := map[tile]int{from: 0}
	for queue := []tile{from}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, next := range []tile{{at.x + 1, at.y}, {at.x - 1, at.y}, {at.x, at.y + 1}, {at.x, at.y - 1}} {
			if _, seen := steps[next]; !seen && !walls.Solid(next.x, next.y) {
				steps[next], queue = steps[at]+1, append(queue, next)
			}
		}
	}
	return steps
}

func tileAt(p components.Position) tile { return tile{int(p.X), int(p.Y)} }

// A chase is the world of the workload seek. The seekers have no Collider, so only their steering keeps them out of
// the walls. The targets walk the maze, and enter new tiles in different ticks.
type chase struct {
	room     *systems.Room
	walk     []tile
	targets  [seekTargets]ecs.Entity
	seekers  []ecs.Entity
	standing bool // the targets do not move
}

func startSeek(entities int) (*Trial, error) {
	c, random := &chase{room: systems.NewRoom(systems.Config{})}, rand.New(rand.NewPCG(1, 2))
	var err error
	if c.walk, err = buildMaze(c.room.Maps(), mazeSide, random); err != nil {
		return nil, err
	}
	for i := range c.targets {
		if c.targets[i], err = c.room.World().Spawn(nil, components.Position{}); err != nil {
			return nil, err
		}
	}
	c.seekers = make([]ecs.Entity, entities)
	for i := range c.seekers {
		seek := components.Seek{Target: c.targets[i%seekTargets], Speed: seekSpeed}
		if c.seekers[i], err = c.room.World().Spawn(nil, c.walk[random.IntN(len(c.walk))].middle(), seek); err != nil {
			return nil, err
		}
	}
	err = c.room.AddSystem(systems.Func("walk", c.moveTargets))
	return &Trial{Step: c.room.Tick, Check: c.check}, errors.Join(err, c.room.Start())
}

func (c *chase) moveTargets(tick *systems.Tick) error {
	if c.standing {
		return nil
	}
	for i, target := range c.targets {
		whole, part := math.Modf(tick.Seconds*seekSpeed + float64(i*(len(c.walk)+1))/seekTargets)
		from, to := c.walk[int(whole)%len(c.walk)].middle(), c.walk[int(whole+1)%len(c.walk)].middle()
		*c.room.Builtins().Position.Get(target) = components.Position{X: from.X + (to.X-from.X)*float32(part), Y: from.Y + (to.Y-from.Y)*float32(part)}
	}
	return nil
}

// check lets the targets stand for a second. Each seeker has to be in a corridor, and get nearer at about its speed.
func (c *chase) check() error {
	positions := c.room.Builtins().Position
	var steps [seekTargets]map[tile]int
	for i, target := range c.targets {
		steps[i] = mazeDistances(c.room.Maps().Walls(), tileAt(*positions.Get(target)))
	}
	before := make([]int, len(c.seekers))
	for i, e := range c.seekers {
		before[i] = steps[i%seekTargets][tileAt(*positions.Get(e))]
	}
	c.standing = true
	defer func() { c.standing = false }()
	for range c.room.Config().TickRate {
		if err := c.room.Tick(); err != nil {
			return err
		}
	}
	for i, e := range c.seekers {
		at := *positions.Get(e)
		if left, isOpen := steps[i%seekTargets][tileAt(at)]; !isOpen || left > max(before[i]-seekSpeed+1, 0) {
			return fmt.Errorf("seeker %d is at %v, %d tiles from its target after %d a second ago", e, at, left, before[i])
		}
	}
	return nil
}

// startPath starts the workload path, whose entities are the paths of a step. A tile changes before each step, so
// that nothing is left of the last step's work.
func startPath(count int) (*Trial, error) {
	sim := systems.NewSimulation(systems.Config{})
	if _, err := buildMaze(sim.Maps(), mazeSide, rand.New(rand.NewPCG(1, 2))); err != nil {
		return nil, err
	}
	from, to, m := tile{1, 1}, tile{mazeSide - 3, mazeSide - 3}, sim.Maps().Current()
	var corners []components.Position
	return &Trial{
		Prepare: func() error { return m.SetSolid(0, 0, !m.IsSolid(0, 0)) },
		Step: func() (err error) {
			for i := 0; i < count && err == nil; i++ {
				corners, err = sim.Path(from.middle(), to.middle(), paths.Options{Radius: 0.4})
			}
			return err
		},
		Check: func() error {
			walls, at, length := sim.Maps().Walls(), space.XY.Project(from.middle()), 0.0
			for _, corner := range corners {
				next := space.XY.Project(corner)
				if walls.Blocks(at, next) {
					return fmt.Errorf("a wall lies between %v and %v", at, next)
				}
				at, length = next, length+next.Minus(at).Length()
			}
			if shortest := mazeDistances(walls, from)[to]; at != space.XY.Project(to.middle()) || length > float64(shortest) {
				return fmt.Errorf("the path ends at %v after %v tiles, and the way to %v has %d", at, length, to, shortest)
			}
			return nil
		},
	}, nil
}
