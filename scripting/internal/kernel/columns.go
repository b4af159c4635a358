package kernel

import "github.com/tickwire/tickwire/ecs"

type stored interface{ int32 | float32 | float64 }

func load(out []float64, f field, b block) {
	switch f.Kind {
	case ecs.Float:
		loadAs[float32](out, f, b)
	case ecs.Int:
		loadAs[int32](out, f, b)
	default:
		loadAs[float64](out, f, b)
	}
}

func loadAs[T stored](out []float64, f field, b block) {
	cells := ecs.CellsOf[T](b.table, f.component, f.Field)
	for i := range out {
		out[i] = float64(*cells.At(b.first + i))
	}
}

func loadBools(f field, b block) (m mask) {
	cells := ecs.CellsOf[bool](b.table, f.component, f.Field)
	for i := range b.rows {
		m[i/64] |= bit(*cells.At(b.first + i)) << (i % 64)
	}
	return m
}

// writeBack stores a result, whose numbers fit the field exactly.
func writeBack(f field, b block, from *slot) {
	switch f.Kind {
	case ecs.Float:
		storeAs[float32](f, b, from.numbers[:b.rows])
	case ecs.Int:
		storeAs[int32](f, b, from.numbers[:b.rows])
	case ecs.Double:
		storeAs[float64](f, b, from.numbers[:b.rows])
	default:
		cells := ecs.CellsOf[bool](b.table, f.component, f.Field)
		for i := range b.rows {
			*cells.At(b.first + i) = from.mask[i/64]>>(i%64)&1 != 0
		}
	}
}

func storeAs[T stored](f field, b block, values []float64) {
	cells := ecs.CellsOf[T](b.table, f.component, f.Field)
	for i, x := range values {
		*cells.At(b.first + i) = T(x)
	}
}
