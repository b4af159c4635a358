package compiler

import "github.com/tickwire/tickwire/ecs"

type stored interface{ int32 | float32 | float64 }

// A floatLoop copies a multiple of four rows between a block's numbers and a float field. It finds the field's
// other cells from the addresses of the first two.
type floatLoop func(values *numbers, first, second *float32, rows int)

// run copies as many of a block's rows as the loop can handle, and returns how many. A nil loop copies no rows.
func (loop floatLoop) run(values *numbers, f *field, b block) (done int) {
	if done = b.rows &^ 3; loop == nil || done == 0 {
		return 0
	}
	cells := ecs.PeekCells[float32](b.table, f.component, f.Field)
	loop(values, cells.At(b.first), cells.At(b.first+1), done)
	return done
}

// load reads a field for all rows of a block, unless it reports that the field's type has no loop for that.
func load(out *numbers, f *field, b block) (loaded bool) {
	switch f.Kind {
	case ecs.Float:
		if done := vectors.loadFloats.run(out, f, b); done < b.rows {
			loadAs[float32](out, f, b, done)
		}
	case ecs.Int:
		loadAs[int32](out, f, b, 0)
	case ecs.Double:
		cells := ecs.PeekCells[float64](b.table, f.component, f.Field)
		for i := range b.rows {
			out[i] = boxNumber(*cells.At(b.first + i))
		}
	case ecs.Bool:
		cells := ecs.PeekCells[bool](b.table, f.component, f.Field)
		for i := range b.rows {
			out[i] = boxBool(*cells.At(b.first + i))
		}
	default:
		return false
	}
	return true
}

func loadAs[T stored](out *numbers, f *field, b block, from int) {
	cells := ecs.PeekCells[T](b.table, f.component, f.Field)
	for i := from; i < b.rows; i++ {
		out[i] = float64(*cells.At(b.first + i))
	}
}

// writeBack stores a block's results in a field. It rounds floats, and any other value must fit exactly.
func writeBack(f *field, b block, values *numbers) {
	switch f.Kind {
	case ecs.Float:
		if done := vectors.storeFloats.run(values, f, b); done < b.rows {
			storeAs[float32](values, f, b, done)
		}
	case ecs.Int:
		storeAs[int32](values, f, b, 0)
	case ecs.Double:
		storeAs[float64](values, f, b, 0)
	case ecs.Enum:
		cells := ecs.PeekCells[uint8](b.table, f.component, f.Field)
		for i := range b.rows {
			if choice := f.choice(values[i]); choice >= 0 {
				*cells.At(b.first + i) = uint8(choice)
			}
		}
	default:
		cells := ecs.PeekCells[bool](b.table, f.component, f.Field)
		for i := range b.rows {
			*cells.At(b.first + i) = isTruthy(values[i])
		}
	}
}

func storeAs[T stored](values *numbers, f *field, b block, from int) {
	cells := ecs.PeekCells[T](b.table, f.component, f.Field)
	for i := from; i < b.rows; i++ {
		*cells.At(b.first + i) = T(values[i])
	}
}
