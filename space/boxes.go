package space

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// Box is a rectangle along the axes.
type Box struct{ Min, Max Point }

// BoxAround returns the box that reaches extent from a centre.
func BoxAround(centre, extent Point) Box { return Box{centre.Minus(extent), centre.Plus(extent)} }

// BoxBetween returns the smallest box that holds two points.
func BoxBetween(a, b Point) Box {
	return Box{Point{min(a.X, b.X), min(a.Y, b.Y)}, Point{max(a.X, b.X), max(a.Y, b.Y)}}
}

// Grown returns the box with a margin on each side.
func (b Box) Grown(margin Point) Box { return Box{b.Min.Minus(margin), b.Max.Plus(margin)} }

// Overlaps reports whether two boxes share a point.
func (b Box) Overlaps(other Box) bool {
	return b.Min.X <= other.Max.X && other.Min.X <= b.Max.X && b.Min.Y <= other.Max.Y && other.Min.Y <= b.Max.Y
}

// circle returns a circle that holds the box, in the numbers of a grid. Its radius covers their rounding.
func (b Box) circle() (x, y, radius float32) {
	centre := b.Min.Plus(b.Max).Times(0.5)
	size := math.Abs(centre.X) + math.Abs(centre.Y)
	if size > math.MaxFloat32 {
		return 0, 0, float32(math.Inf(1))
	}
	return float32(centre.X), float32(centre.Y), float32(b.Max.Minus(centre).Length()*(1+1e-6) + size*2e-7)
}

// Boxes is an index of finite boxes, which are numbered from 0 in the order of Add. It keeps their centres in one
// grid for each class of size, so a few huge boxes do not slow the search among many small ones. The zero value is
// empty. Searches only read.
type Boxes struct {
	boxes   []Box
	classes []sizeClass // the classes between len and cap keep their memory for reuse
}

// A sizeClass holds boxes whose sizes differ by a factor of 4 at most.
type sizeClass struct {
	scale   uint32
	radius  float32     // that of the largest box's circle
	centres grid.Layers // the Entity of a point is the number of a box
}

// Reset empties the index and keeps its memory.
func (x *Boxes) Reset() { x.boxes, x.classes = x.boxes[:0], x.classes[:0] }

// Add adds a box, which searches find after the next Build.
func (x *Boxes) Add(box Box) {
	class, centre := x.classify(len(x.boxes), box)
	class.centres.Base.Add(centre)
	x.boxes = append(x.boxes, box)
}

// Put replaces a box after Build, or adds the next one. Call Flush before the next search. A box that has changed
// its class stays listed in the old class too, so a search may find it twice.
func (x *Boxes) Put(number int, box Box) {
	class, centre := x.classify(number, box)
	class.centres.Put(centre)
	if number == len(x.boxes) {
		x.boxes = append(x.boxes, box)
	}
	x.boxes[number] = box
}

// Flush indexes the boxes that have been Put.
func (x *Boxes) Flush() {
	for i := range x.classes {
		x.classes[i].centres.Flush()
	}
}

// classify returns a box's class, whose radius then covers the box, and the point that stands for the box.
func (x *Boxes) classify(number int, box Box) (*sizeClass, grid.Point) {
	cx, cy, radius := box.circle()
	class := x.classOf(radius)
	if radius > class.radius {
		class.radius = radius
	}
	return class, grid.Point{Entity: ecs.Entity(number), X: cx, Y: cy}
}

func (x *Boxes) classOf(radius float32) *sizeClass {
	scale := (math.Float32bits(radius)>>23 + 1) / 2 // half of the exponent
	for i := range x.classes {
		if x.classes[i].scale == scale {
			return &x.classes[i]
		}
	}
	x.classes = slices.Grow(x.classes, 1)[:len(x.classes)+1]
	class := &x.classes[len(x.classes)-1]
	class.scale, class.radius = scale, 0
	class.centres.Reset()
	return class
}

// Build indexes the boxes added since Reset.
func (x *Boxes) Build() {
	for i := range x.classes {
		x.classes[i].centres.Base.Build(0)
	}
}

// AppendOverlapping appends the boxes that overlap box, in no particular order. The Entity of each hit is the number
// of a box. The search covers the circle around box, so cut a long, thin box into pieces.
func (x *Boxes) AppendOverlapping(dst []grid.Hit, box Box) []grid.Hit {
	if len(x.boxes) == 0 {
		return dst
	}
	first := len(dst)
	cx, cy, radius := box.circle()
	for i := range x.classes {
		dst = x.classes[i].centres.AppendWithin(dst, cx, cy, 0, radius+x.classes[i].radius)
	}
	kept := dst[:first]
	for _, hit := range dst[first:] {
		if x.boxes[hit.Entity].Overlaps(box) {
			kept = append(kept, hit)
		}
	}
	return kept
}

// Along visits at least the boxes that a ray comes within margin of, and returns how many cells and boxes it has examined.
func (x *Boxes) Along(ray *grid.Ray, margin float64, visit func(number int)) (examined int) {
	for i := range x.classes {
		class := &x.classes[i]
		examined += class.centres.Along(ray, float64(class.radius)+margin, func(number ecs.Entity) { visit(int(number)) })
	}
	return examined
}

// around visits at least the boxes within radius of a point, roughly from the nearest outwards, and returns how many
// cells and boxes it has examined. The visitor may lower *limit, the square of the greatest distance of interest.
func (x *Boxes) around(at Point, radius float32, limit *float32, visit func(number int)) (examined int) {
	if !(radius >= 0) {
		return 0
	}
	for i := range x.classes {
		class := &x.classes[i]
		reach := func(distance float64) float32 { return float32((distance + float64(class.radius)) * (1 + 1e-5)) }
		ball := grid.NewBall(float32(at.X), float32(at.Y), 0, reach(float64(radius)))
		narrow := func() {
			r := reach(math.Sqrt(float64(*limit)))
			ball.Limit = r * r
		}
		narrow()
		examined += class.centres.Around(&ball, func(hit grid.Hit) {
			visit(int(hit.Entity))
			narrow()
		})
	}
	return examined
}
