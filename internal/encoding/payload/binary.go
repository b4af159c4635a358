package payload

// In frames, saves and recordings, a payload value is a tag byte and then:
//
//	nil, false, true   nothing
//	integer            a zigzag varint
//	number             8 bytes
//	string             a text
//	entity             a varint
//	list               a count, and the values
//	map                a count, and each key and value, in order of key

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

const (
	tagNil byte = iota
	tagFalse
	tagTrue
	tagInteger
	tagNumber
	tagString
	tagEntity
	tagList
	tagMap
)

// Append appends a payload value, such as one that Copy has returned.
func Append(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, tagNil)
	case bool:
		if value {
			return append(dst, tagTrue)
		}
		return append(dst, tagFalse)
	case float64:
		if math.Abs(value) <= 1<<53 && math.Float64bits(float64(int64(value))) == math.Float64bits(value) {
			return binary.AppendVarint(append(dst, tagInteger), int64(value))
		}
		return pack.AppendFloat(append(dst, tagNumber), value)
	case string:
		return pack.AppendText(append(dst, tagString), value)
	case ecs.Entity:
		return pack.AppendUint(append(dst, tagEntity), value)
	case []any:
		dst = pack.AppendUint(append(dst, tagList), len(value))
		for _, item := range value {
			dst = Append(dst, item)
		}
		return dst
	case map[string]any:
		return appendMap(dst, value, cmp.Compare)
	case map[any]any:
		return appendMap(dst, value, func(a, b any) int { return slices.Compare(Append(nil, a), Append(nil, b)) })
	}
	panic(fmt.Sprintf("payload: %T is not a payload value", value))
}

func appendMap[K comparable](dst []byte, table map[K]any, compare func(a, b K) int) []byte {
	dst = pack.AppendUint(append(dst, tagMap), len(table))
	for _, key := range slices.SortedFunc(maps.Keys(table), compare) {
		dst = Append(Append(dst, key), table[key])
	}
	return dst
}

// Read reads what Append wrote.
func Read(r *pack.Reader) any { return read(r, 0) }

// ReadFields is Read for a map whose keys are strings. It returns nil for any other value.
func ReadFields(r *pack.Reader) ecs.Fields {
	fields, _ := Read(r).(ecs.Fields)
	return fields
}

func read(r *pack.Reader, depth int) any {
	tag := r.Byte()
	switch tag {
	case tagNil:
		return nil
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagInteger:
		n := r.Uint()
		return float64(int64(n>>1) ^ -int64(n&1))
	case tagNumber:
		return r.Float()
	case tagString:
		return r.Text()
	case tagEntity:
		return ecs.Entity(r.Uint())
	}
	switch {
	case tag > tagMap:
		r.Fail("a value has the unknown tag %d", tag)
	case depth == MaxDepth:
		r.Fail("a value is nested more than %d deep", MaxDepth)
	case tag == tagList:
		return readList(r, depth+1)
	default:
		return readMap(r, depth+1)
	}
	return nil
}

func readList(r *pack.Reader, depth int) []any {
	list := []any{}
	for range r.Items {
		list = append(list, read(r, depth))
	}
	return list
}

func readMap(r *pack.Reader, depth int) any {
	table := map[any]any{}
	for range r.Items {
		key := read(r, depth)
		if !IsKey(key) {
			r.Fail("a key is not a string, a number or a bool")
			break
		}
		table[key] = read(r, depth)
	}
	return Narrow(table)
}
