package space

import "math"

// The methods of Point round each product, so that no processor fuses it with a sum.

// Plus returns the sum of two vectors.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Minus returns the vector from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times returns the vector scaled by a factor.
func (p Point) Times(factor float64) Point {
	return Point{float64(p.X * factor), float64(p.Y * factor)}
}

// Dot returns the dot product.
func (p Point) Dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Finite reports whether neither coordinate is NaN or infinite.
func (p Point) Finite() bool { return (p.X-p.X)+(p.Y-p.Y) == 0 }
