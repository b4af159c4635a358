package space

import (
	"math"

	"github.com/tickwire/tickwire/components"
)

// Outline is a box with round corners, centred on the origin: the points within Radius of the box from -Half to
// Half. A circle has no Half and a box has no Radius. The sum of two outlines is an outline again, so whether two
// shapes meet is a question about one point and one outline.
type Outline struct {
	Half   Point
	Radius float64
}

// OutlineOf returns a collider's outline. A size that is negative or NaN counts as 0, and an infinite one as the
// largest float32.
func OutlineOf(c *components.Collider) Outline {
	if c.Shape == components.BoxCollider {
		return Outline{Half: Point{halfOf(c.Width), halfOf(c.Height)}}
	}
	return Outline{Radius: halfOf(c.Width)}
}

func halfOf(size float32) float64 {
	if size > math.MaxFloat32 {
		return math.MaxFloat32 / 2
	} else if size > 0 {
		return float64(float64(size) / 2)
	}
	return 0
}

// Plus returns the outline that holds the centre of one shape, seen from the other's, while the two overlap.
func (o Outline) Plus(other Outline) Outline {
	return Outline{o.Half.Plus(other.Half), o.Radius + other.Radius}
}

// Shrunk returns the outline with its surface moved inwards.
func (o Outline) Shrunk(by float64) Outline {
	if by <= o.Radius {
		return Outline{o.Half, o.Radius - by}
	}
	by -= o.Radius
	return Outline{Half: Point{max(o.Half.X-by, 0), max(o.Half.Y-by, 0)}}
}

// Extent returns half of the width and half of the height.
func (o Outline) Extent() Point { return Point{o.Half.X + o.Radius, o.Half.Y + o.Radius} }

// Gap returns a point's distance from the surface, which is negative inside, and the outward normal at the
// nearest place of the surface. Of several such places it prefers the top.
func (o Outline) Gap(p Point) (gap float64, normal Point) {
	x, y := math.Abs(p.X)-o.Half.X, math.Abs(p.Y)-o.Half.Y
	switch {
	case x > 0 && y > 0:
		distance := Point{x, y}.Length()
		return distance - o.Radius, Point{math.Copysign(x, p.X), math.Copysign(y, p.Y)}.Times(1 / distance)
	case x > y:
		return x - o.Radius, Point{X: sign(p.X)}
	}
	return y - o.Radius, Point{Y: sign(p.Y)}
}

func sign(v float64) float64 {
	if v < 0 {
		return -1
	}
	return 1
}

// Ray returns the least t, from 0 up, at which from + t*step enters the outline, and the outward normal there. It
// finds nothing for a ray that starts inside, or that only runs along the surface.
func (o Outline) Ray(from, step Point) (t float64, normal Point, hit bool) {
	extent := o.Extent()
	enterX, leaveX := slab(from.X, step.X, extent.X)
	enterY, leaveY := slab(from.Y, step.Y, extent.Y)
	t, normal = enterY, Point{Y: -sign(step.Y)}
	if enterX > enterY {
		t, normal = enterX, Point{X: -sign(step.X)}
	}
	if leaveX < t || leaveY < t || leaveX <= 0 || leaveY <= 0 {
		return 0, Point{}, false
	}
	if o.Radius > 0 {
		// A ray that reaches the bounding box beside a round corner can enter only through that corner.
		at := from.Plus(step.Times(max(t, 0)))
		if math.Abs(at.X) > o.Half.X && math.Abs(at.Y) > o.Half.Y {
			corner := Point{math.Copysign(o.Half.X, at.X), math.Copysign(o.Half.Y, at.Y)}
			return rayToCircle(from.Minus(corner), step, o.Radius)
		}
	}
	return t, normal, t >= 0
}

// slab returns the times between which from + t*step is less than half away from 0.
func slab(from, step, half float64) (enter, leave float64) {
	switch {
	case step > 0:
		return (-half - from) / step, (half - from) / step
	case step < 0:
		return (half - from) / step, (-half - from) / step
	case math.Abs(from) < half:
		return math.Inf(-1), math.Inf(1)
	}
	return math.Inf(1), math.Inf(-1)
}

// rayToCircle works from the ray's closest point to the centre, which stays exact for a distant start. The usual
// quadratic formula does not.
func rayToCircle(from, step Point, radius float64) (t float64, normal Point, hit bool) {
	length := step.Length()
	forward := step.Times(1 / length)
	sideways := Point{-forward.Y, forward.X}
	ahead, aside := -from.Dot(forward), from.Dot(sideways)
	if !(math.Abs(aside) < radius) {
		return 0, Point{}, false
	}
	halfChord := math.Sqrt((radius - aside) * (radius + aside))
	normal = sideways.Times(aside / radius).Minus(forward.Times(halfChord / radius))
	return (ahead - halfChord) / length, normal, ahead >= halfChord
}
