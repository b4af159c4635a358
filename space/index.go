package space

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// Index keeps Places and Obstacles in line with a world. Each is filled only when it is asked for, so a game that
// asks nothing pays nothing.
//
// A world cannot tell when its values are written, so the index's owner says so with Expire and EndRun. A simulation
// and a replica do that for their own.
type Index struct {
	world *ecs.World
	maps  *Maps
	kept  bool // the index is brought up to date before the world is frozen

	places    Places
	obstacles Obstacles
	followers [2]follower // of places and of obstacles
}

// NewIndex returns an index of the world that maps belongs to.
func NewIndex(maps *Maps, plane Plane, positions ecs.Map[components.Position], colliders ecs.Map[components.Collider]) *Index {
	world := maps.world
	x := &Index{world: world, maps: maps}
	x.places.rare = new(rareSearch)
	x.followers[0].init(world, &placeCopier{&x.places, positions}, positions.Component())
	x.followers[1].init(world, &obstacleCopier{&x.obstacles, plane, positions, colliders}, positions.Component(), colliders.Component())
	world.BeforeFreeze(x.prepareForThreads) // A frozen world's threads may write positions, and must not change the index.
	return x
}

// Places returns the entities that have a Position. Ask for it again after any change to the world.
func (x *Index) Places() *Places {
	if !x.world.Frozen() {
		x.followers[0].catchUp()
	} else if !x.kept {
		panic(ecs.ErrFrozen)
	}
	return &x.places
}

// Obstacles returns the walls, and the entities that have a Position and a Collider. Ask for it again after any
// change to the world.
func (x *Index) Obstacles() *Obstacles {
	if !x.world.Frozen() {
		x.followers[1].catchUp()
		walls := x.maps.Walls() // This also finds the map's entity.
		x.obstacles.SetWalls(walls, x.maps.entity)
	} else if !x.kept {
		panic(ecs.ErrFrozen)
	}
	return &x.obstacles
}

// Expire says that any value in the world may have changed. If keep is set, the index copies what it needs at once,
// and can be used while the world is frozen. Otherwise the next question makes the copy.
func (x *Index) Expire(keep bool) {
	x.kept = keep
	x.followers[0].expire()
	x.followers[1].expire()
	x.prepareForThreads()
}

// EndRun says that a piece of code has finished, so later questions are to see what it has moved. That is cheaper
// than Expire. reportedWrites says whether the code called NoteWrite for every Position and Collider that it wrote.
func (x *Index) EndRun(reportedWrites bool) {
	x.followers[0].endRun(reportedWrites)
	x.followers[1].endRun(reportedWrites)
}

func (x *Index) prepareForThreads() {
	if x.kept {
		x.Places()
		x.Obstacles()
	}
}

// A placeCopier copies positions from a world into Places.
type placeCopier struct {
	to        *Places
	positions ecs.Map[components.Position]
}

func (c *placeCopier) copyAll(world *ecs.World, all *ecs.Query) {
	c.to.Reset(world, c.positions.Component())
	for table := range all.Tables() {
		positions := c.positions.PeekColumn(table)
		for row, e := range table.Entities() {
			c.to.Add(e, positions[row])
		}
	}
}

func (c *placeCopier) copyOne(e ecs.Entity) {
	if at := c.positions.Peek(e); at != nil {
		c.to.put(e, *at)
	}
}

func (c *placeCopier) flush() { c.to.points.Flush() }

// An obstacleCopier copies colliders from a world into Obstacles.
type obstacleCopier struct {
	to        *Obstacles
	plane     Plane
	positions ecs.Map[components.Position]
	colliders ecs.Map[components.Collider]
}

func (c *obstacleCopier) copyAll(world *ecs.World, all *ecs.Query) {
	c.to.Reset(world, c.positions.Component(), c.colliders.Component())
	for table := range all.Tables() {
		positions, colliders := c.positions.PeekColumn(table), c.colliders.PeekColumn(table)
		for row, e := range table.Entities() {
			c.to.Add(e, c.plane.Project(positions[row]), &colliders[row])
		}
	}
}

func (c *obstacleCopier) copyOne(e ecs.Entity) {
	if at, collider := c.positions.Peek(e), c.colliders.Peek(e); at != nil && collider != nil {
		c.to.put(e, c.plane.Project(*at), collider)
	}
}

func (c *obstacleCopier) flush() { c.to.boxes.Flush() }
