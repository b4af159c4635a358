package bridge

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"

	"github.com/tickwire/tickwire/ecs"
)

// The tags match js/src/tape.js.
const (
	tagAbsent byte = iota
	tagNull
	tagFalse
	tagTrue
	tagNumber // a float64
	tagText   // a uint32, and as many bytes
	tagList   // a uint32, and as many values
	tagObject // a uint32, and as many pairs of values
)

// Tape is a buffer of values for JavaScript to read. Each value starts with a tag byte.
// Numbers are little-endian.
type Tape struct{ data []byte }

// Take empties the tape and returns its bytes, which are valid until the next value is added.
func (t *Tape) Take() []byte {
	taken := t.data
	t.data = t.data[:0]
	return taken
}

// Absent adds JavaScript's undefined.
func (t *Tape) Absent() { t.data = append(t.data, tagAbsent) }

// Null adds null.
func (t *Tape) Null() { t.data = append(t.data, tagNull) }

// Bool adds true or false.
func (t *Tape) Bool(b bool) {
	if b {
		t.data = append(t.data, tagTrue)
	} else {
		t.data = append(t.data, tagFalse)
	}
}

// Number adds a number.
func (t *Tape) Number(n float64) {
	t.data = binary.LittleEndian.AppendUint64(append(t.data, tagNumber), math.Float64bits(n))
}

// Text adds a string.
func (t *Tape) Text(s string) {
	t.counted(tagText, len(s))
	t.data = append(t.data, s...)
}

// Entity adds an id, which a float64 holds exactly, or null.
func (t *Tape) Entity(e ecs.Entity) {
	if e == ecs.None {
		t.Null()
	} else {
		t.Number(float64(e))
	}
}

// List makes an array of the next n values.
func (t *Tape) List(n int) { t.counted(tagList, n) }

// Object makes an object of the next n pairs of a key and a value.
func (t *Tape) Object(n int) { t.counted(tagObject, n) }

func (t *Tape) counted(tag byte, n int) {
	t.data = binary.LittleEndian.AppendUint32(append(t.data, tag), uint32(n))
}

// Value adds a value of package payload, or the value of a component's field.
func (t *Tape) Value(value any) {
	switch v := value.(type) {
	case nil:
		t.Null()
	case bool:
		t.Bool(v)
	case int32:
		t.Number(float64(v))
	case float32:
		t.Number(float64(v))
	case float64:
		t.Number(v)
	case string:
		t.Text(v)
	case ecs.Entity:
		t.Entity(v)
	case []float32:
		writeNumbers(t, v)
	case []int32:
		writeNumbers(t, v)
	default:
		t.collection(reflect.ValueOf(v))
	}
}

// writeNumbers avoids reflection for a path's many points and a chunk's many tiles.
func writeNumbers[T float32 | int32](t *Tape, numbers []T) {
	t.List(len(numbers))
	for _, n := range numbers {
		t.Number(float64(n))
	}
}

func (t *Tape) collection(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		t.List(v.Len())
		for i := range v.Len() {
			t.Value(v.Index(i).Interface())
		}
	case reflect.Map:
		t.Object(v.Len())
		for pair := v.MapRange(); pair.Next(); {
			t.Value(pair.Key().Interface())
			t.Value(pair.Value().Interface())
		}
	default:
		panic(fmt.Sprintf("bridge: a tape holds no %v", v.Type()))
	}
}
