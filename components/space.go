package components

import "github.com/tickwire/tickwire/ecs"

// ColliderShape is the outline of a Collider.
type ColliderShape uint8

// The values of Collider.Shape.
const (
	CircleCollider ColliderShape = iota
	BoxCollider
)

// Response says what a Collider does when it meets something.
type Response uint8

// The values of Collider.Response.
const (
	Slide  Response = iota // loses the part of its velocity that points into the surface
	Bounce                 // mirrors that part
	Pass                   // blocks nothing and is never blocked, but touches
	Push                   // is never displaced, and carries what stands on it
)

// Collider gives an object an outline in the game's plane, around its Position.
type Collider struct {
	Shape         ColliderShape `net:"values=circle|box"`
	Width, Height float32       `net:"default=1"` // a circle's diameter is its Width
	Response      Response      `net:"values=slide|bounce|pass|push"`
	// Two things meet if the Hits of each has a bit of the other's Group. Tiles are in group 1.
	Group int32 `net:"default=1"`
	Hits  int32 `net:"default=-1"`
}

// Touching is filled in by the system movement, for an object that has a Collider.
type Touching struct {
	Entities                  []ecs.Entity // what the object touched in the last tick
	Left, Right, Below, Above bool         // the sides on which it was blocked
}

// Seek sets an object's Velocity along a way to Target, or else to X, Y and Z.
type Seek struct {
	Target  ecs.Entity `net:"owner"`
	X, Y, Z float32    `net:"owner,precision=0.01"`
	Speed   float32    `net:"owner,default=1"` // in units a second
}
