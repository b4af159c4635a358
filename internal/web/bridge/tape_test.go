package bridge

import (
	"encoding/binary"
	"math"
	"reflect"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

// absent is JavaScript's undefined.
type absent struct{}

// A reader takes values off a tape, as js/src/tape.js does.
type reader []byte

func (r *reader) take(n int) []byte {
	taken := (*r)[:n]
	*r = (*r)[n:]
	return taken
}

func (r *reader) count() int { return int(binary.LittleEndian.Uint32(r.take(4))) }

func (r *reader) next() any {
	switch tag := r.take(1)[0]; tag {
	case tagNumber:
		return math.Float64frombits(binary.LittleEndian.Uint64(r.take(8)))
	case tagText:
		return string(r.take(r.count()))
	case tagList:
		list := []any{}
		for range r.count() {
			list = append(list, r.next())
		}
		return list
	case tagObject:
		object := map[any]any{}
		for range r.count() {
			key := r.next()
			object[key] = r.next()
		}
		return object
	default:
		return map[byte]any{tagAbsent: absent{}, tagNull: nil, tagFalse: false, tagTrue: true}[tag]
	}
}

func TestATapeHoldsEveryKindOfValue(t *testing.T) {
	for _, c := range []struct{ value, want any }{
		{nil, nil},
		{true, true},
		{false, false},
		{int32(-7), -7.0},
		{float32(0.5), 0.5},
		{math.Inf(-1), math.Inf(-1)},
		{"grün\x00", "grün\x00"},
		{ecs.None, nil},
		{ecs.Entity(1<<53 - 1), float64(1<<53 - 1)},
		{[]float32{1, 2}, []any{1.0, 2.0}},
		{[]string(nil), []any{}},
		{[]ecs.Entity{3, ecs.None}, []any{3.0, nil}},
		{map[string]any{"a": []any{nil, "b"}}, map[any]any{"a": []any{nil, "b"}}},
		{map[any]any{2.0: true}, map[any]any{2.0: true}},
	} {
		var tape Tape
		tape.Value(c.value)
		r := reader(tape.Take())
		if got := r.next(); !reflect.DeepEqual(got, c.want) || len(r) > 0 {
			t.Errorf("%#v reads as %#v, with %d bytes left; want %#v", c.value, got, len(r), c.want)
		}
		if rest := tape.Take(); len(rest) > 0 {
			t.Errorf("%#v is on the tape again", c.value)
		}
	}
}
