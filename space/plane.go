package space

import "github.com/tickwire/tickwire/components"

// Plane says which two axes of a Position make up the game's plane.
type Plane uint8

// The planes that game.json may name.
const (
	XY Plane = iota
	XZ
)

// PlaneNamed returns the plane for a value of the setting "plane".
func PlaneNamed(name string) Plane {
	if name == "xz" {
		return XZ
	}
	return XY
}

// Point is a place or a direction in the plane. Y is up.
type Point struct{ X, Y float64 }

// Project returns the place of a position in the plane.
func (p Plane) Project(at components.Position) Point {
	if p == XZ {
		return Point{float64(at.X), float64(at.Z)}
	}
	return Point{float64(at.X), float64(at.Y)}
}

// Place returns the position that lies at a point of the plane, and has the third coordinate of base.
func (p Plane) Place(point Point, base components.Position) components.Position {
	if p == XZ {
		return components.Position{X: float32(point.X), Y: base.Y, Z: float32(point.Y)}
	}
	return components.Position{X: float32(point.X), Y: float32(point.Y), Z: base.Z}
}
