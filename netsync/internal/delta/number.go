package delta

import (
	"math"

	"github.com/tickwire/tickwire/ecs"
)

// maxQuanta bounds a rounded value, so that the difference of any two fits in 32 bits.
const maxQuanta = 1 << 30

// A Scale rounds floats to a field's precision. It always rounds the true value,
// so errors never add up.
type Scale struct{ precision, inverse float64 }

func scaleOf(f *ecs.Field) Scale {
	if f.Precision == 0 {
		return Scale{}
	}
	return Scale{f.Precision, 1 / f.Precision}
}

// round returns x as a multiple of the precision. fits is false if x is too large or not a number.
func (s Scale) round(x float64) (quanta int32, fits bool) {
	// A float64 as large as the constant whole has no fractional bits. Adding whole therefore rounds to the
	// nearest integer, ties to even, and the sum's low bits hold that integer. The float64 conversion keeps the
	// compiler from fusing the multiplication with the addition.
	const whole, wholeBits = 0x1.8p52, 0x4338 << 48
	steps := math.Float64bits(float64(x*s.inverse)+whole) - wholeBits
	return int32(steps), steps+maxQuanta-1 < 2*maxQuanta-1
}

func (s Scale) restore(quanta int32) float64 {
	if s.precision < 1 {
		return float64(quanta) / s.inverse // Division is more exact: 3/10 is 0.3, and 3*0.1 is not.
	}
	return float64(quanta) * s.precision
}

// Number is a field that travels in lanes. A bool, int, float or enum takes one lane, and a double
// takes two.
type Number struct {
	Field *ecs.Field
	Lane  int // the field's first lane
	Scale
}

// Lanes returns how many lanes the field takes.
func (n *Number) Lanes() int {
	if n.Field.Kind == ecs.Double {
		return 2
	}
	return 1
}

// FloatCell returns the cell of a float.
func (s Scale) FloatCell(x float32) Cell {
	if s.precision == 0 {
		return Cell{Value: int32(math.Float32bits(x))}
	}
	if quanta, fits := s.round(float64(x)); fits {
		return Cell{Value: quanta}
	}
	return Cell{Value: int32(math.Float32bits(x)), Step: exact}
}

// Float is the reverse of FloatCell.
func (s Scale) Float(c Cell) float32 {
	if s.precision == 0 || c.Step == exact {
		return math.Float32frombits(uint32(c.Value))
	}
	return float32(s.restore(c.Value))
}

// Alters reports whether a float arrives with other bits than it has.
func (s Scale) Alters(x float32) bool {
	return math.Float32bits(s.Float(s.FloatCell(x))) != math.Float32bits(x)
}

func (s Scale) doubleCells(x float64) (low, high Cell) {
	whole := math.Float64bits(x)
	low, high = Cell{Value: int32(whole)}, Cell{Value: int32(whole >> 32)}
	if s.precision == 0 {
		return low, high
	}
	if quanta, fits := s.round(x); fits {
		return Cell{Value: quanta}, Cell{}
	}
	low.Step = exact
	return low, high
}

func (s Scale) double(low, high Cell) float64 {
	if s.precision == 0 || low.Step == exact {
		return math.Float64frombits(uint64(uint32(high.Value))<<32 | uint64(uint32(low.Value)))
	}
	return s.restore(low.Value)
}

// Load puts the field's value in its lanes of a row of cells.
func (n *Number) Load(cells []Cell, from ecs.Record) {
	switch f, c := n.Field, &cells[n.Lane]; f.Kind {
	case ecs.Bool:
		*c = Cell{Value: int32(boolWord(*ecs.At[bool](from, f)))}
	case ecs.Int:
		*c = Cell{Value: *ecs.At[int32](from, f)}
	case ecs.Enum:
		*c = Cell{Value: int32(*ecs.At[uint8](from, f))}
	case ecs.Float:
		*c = n.FloatCell(*ecs.At[float32](from, f))
	default:
		*c, cells[n.Lane+1] = n.doubleCells(*ecs.At[float64](from, f))
	}
}

// Store writes one row of the field's lanes to f, a field of the same type.
func (n *Number) Store(to ecs.Record, f *ecs.Field, lanes [][]Cell, row uint32) {
	switch c := lanes[n.Lane][row]; f.Kind {
	case ecs.Float:
		*ecs.At[float32](to, f) = n.Float(c)
	case ecs.Int:
		*ecs.At[int32](to, f) = c.Value
	case ecs.Bool:
		*ecs.At[bool](to, f) = c.Value != 0
	case ecs.Enum:
		*ecs.At[uint8](to, f) = uint8(c.Value)
	default:
		*ecs.At[float64](to, f) = n.double(c, lanes[n.Lane+1][row])
	}
}

func boolWord(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// StoreRows copies the value in each of slots to the corresponding row in rows of the table t. It writes to f, a
// field of the component c that has the same type as n's field.
func (n *Number) StoreRows(t *ecs.Table, c *ecs.Component, f *ecs.Field, rows []uint32, lanes [][]Cell, slots []uint32) {
	if f.Kind == ecs.Float {
		n.storeFloats(ecs.CellsOf[float32](t, c, f), rows, lanes[n.Lane], slots)
		return
	}
	for i, row := range rows {
		n.Store(t.Record(c, int(row)), f, lanes, slots[i])
	}
}

func (s Scale) storeFloats(to ecs.Cells[float32], rows []uint32, lane []Cell, slots []uint32) {
	slots = slots[:len(rows)]
	for i, row := range rows {
		*to.At(int(row)) = s.Float(lane[slots[i]])
	}
}
