package components

import "github.com/tickwire/tickwire/ecs"

// Recipients says which players an object is replicated to.
type Recipients uint8

// The values of NetComponent.To.
const (
	ToAll Recipients = iota
	ToOwner
	ToTeam
)

// NetComponent makes an object replicated.
type NetComponent struct {
	To     Recipients `net:"values=all|owner|team"`
	Always bool       // seen at any distance
}

// Position is where an object is.
type Position struct {
	X, Y, Z float32 `net:"precision=0.01"`
}

// Velocity is added to Position, in units a second, by the system movement.
type Velocity struct {
	X, Y, Z float32 `net:"precision=0.01"`
}

// Player marks the entity that stands for a player. A player owns itself.
type Player struct {
	Name      string
	Connected bool
	Identity  string `net:"never"` // empty for a guest
}

// Owner says whose object this is.
type Owner struct {
	Player ecs.Entity
}

// Team puts an object or a player in a team. An object without one has its owner's.
type Team struct {
	ID int32
}

// Parent makes an object despawn with another.
type Parent struct {
	Entity ecs.Entity
}

// Sight shows the owner and the owner's team what is near this object, in a game
// whose visibility is "sight" or "lineOfSight".
type Sight struct {
	Radius float32
}

// Health is an object's hit points.
type Health struct {
	Current, Max int32 `net:"default=100"`
}

// ShapeKind says what a Shape draws.
type ShapeKind uint8

// The values of Shape.Kind.
const (
	Circle ShapeKind = iota
	Box
	Sprite
	Path
)

// Shape says how a client that knows nothing of the game should draw an object.
type Shape struct {
	Kind     ShapeKind `net:"values=circle|box|sprite|path"`
	Size     float32   `net:"precision=0.01,default=1"` // the width, in world units
	Color    string    `net:"default=white"`            // any CSS colour
	Rotation float32   `net:"precision=0.1"`            // degrees
	Layer    int32
	Label    string
	Image    string    // a file in the game's images folder
	Points   []float32 `net:"precision=0.01"` // a path's x, y pairs, in world units
	// Smooth is the seconds that the object takes to glide to a new place: 0
	// snaps, and a negative number glides from tick to tick.
	Smooth float32 `net:"default=-1"`
}

// Agent marks an avatar. AgentInput and Aim come with it.
type Agent struct {
	Name string
}

// AgentInput is what the modules of an agent's owner ask for.
type AgentInput struct {
	MoveX, MoveY float32 `net:"owner,precision=0.001"`
	Pitch, Yaw   float32 `net:"owner,precision=0.01"`
	Buttons      int32   `net:"owner"` // a bit for each button that is down
	Pressed      int32   `net:"owner"` // a bit for each button that went down in this tick
}

// Aim is where the server.lua of the owner's module aims.
type Aim struct {
	Active  bool       `net:"owner"`
	X, Y, Z float32    `net:"owner,precision=0.01"`
	Target  ecs.Entity `net:"owner"`
}

// Leaderboard shows the first rows of a board. The server keeps Names, Scores and Rank fresh.
type Leaderboard struct {
	Board  string
	Size   int32 `net:"default=10"` // how many rows to show, at most 1,000
	Names  []string
	Scores []float64
	Rank   int32 `net:"owner"` // the place of the object's owner, from 1; 0 for no score, or past 10,000
}

// Builtins gives access to the built-in components of one world.
type Builtins struct {
	Net        ecs.Map[NetComponent]
	Position   ecs.Map[Position]
	Velocity   ecs.Map[Velocity]
	Player     ecs.Map[Player]
	Owner      ecs.Map[Owner]
	Team       ecs.Map[Team]
	Parent     ecs.Map[Parent]
	Sight      ecs.Map[Sight]
	Health     ecs.Map[Health]
	Shape      ecs.Map[Shape]
	Agent      ecs.Map[Agent]
	AgentInput ecs.Map[AgentInput]
	Aim        ecs.Map[Aim]
	Collider   ecs.Map[Collider]
	Touching   ecs.Map[Touching]
	Seek       ecs.Map[Seek]
	TileMap    ecs.Map[TileMap]
	TileChunk  ecs.Map[TileChunk]
	TileLayer  ecs.Map[TileLayer]
	TileSet    ecs.Map[TileSet]
	TileObject ecs.Map[TileObject]

	Leaderboard ecs.Map[Leaderboard]
}

// Register defines the built-in components in a new world. A room calls it for its own world.
func Register(w *ecs.World) *Builtins {
	b := &Builtins{
		ecs.NewMap[NetComponent](w), ecs.NewMap[Position](w), ecs.NewMap[Velocity](w), ecs.NewMap[Player](w),
		ecs.NewMap[Owner](w), ecs.NewMap[Team](w), ecs.NewMap[Parent](w), ecs.NewMap[Sight](w), ecs.NewMap[Health](w),
		ecs.NewMap[Shape](w), ecs.NewMap[Agent](w), ecs.NewMap[AgentInput](w), ecs.NewMap[Aim](w),
		ecs.NewMap[Collider](w), ecs.NewMap[Touching](w), ecs.NewMap[Seek](w),
		ecs.NewMap[TileMap](w), ecs.NewMap[TileChunk](w), ecs.NewMap[TileLayer](w), ecs.NewMap[TileSet](w), ecs.NewMap[TileObject](w),
		ecs.NewMap[Leaderboard](w),
	}
	b.Agent.Component().Brings(b.AgentInput.Component(), b.Aim.Component())
	b.Seek.Component().Brings(b.Velocity.Component())
	// A game may define its own component with one of these names. Rooms, clients and modules
	// look up the other built-ins by name, so those names are reserved. Add every new built-in
	// to this list.
	for _, c := range []*ecs.Component{
		b.Health.Component(), b.Velocity.Component(), b.Collider.Component(), b.Touching.Component(), b.Seek.Component(),
		b.TileMap.Component(), b.TileChunk.Component(), b.TileLayer.Component(), b.TileSet.Component(), b.TileObject.Component(),
		b.Leaderboard.Component(),
	} {
		c.SetYields(true)
	}
	return b
}
