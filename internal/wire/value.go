package wire

// A plain value is a tag byte and then:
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
	"github.com/tickwire/tickwire/internal/plain"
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

// appendValue takes what plain.Copy returns.
func appendValue(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, tagNil)
	case bool:
		return append(dst, tagFalse+bitIf(value, 1))
	case float64:
		if math.Abs(value) <= 1<<53 && math.Float64bits(float64(int64(value))) == math.Float64bits(value) {
			return binary.AppendVarint(append(dst, tagInteger), int64(value))
		}
		return appendFloat(append(dst, tagNumber), value)
	case string:
		return appendText(append(dst, tagString), value)
	case ecs.Entity:
		return appendUint(append(dst, tagEntity), value)
	case []any:
		dst = appendUint(append(dst, tagList), len(value))
		for _, item := range value {
			dst = appendValue(dst, item)
		}
		return dst
	case map[string]any:
		return appendMap(dst, value, cmp.Compare)
	case map[any]any:
		return appendMap(dst, value, func(a, b any) int { return slices.Compare(appendValue(nil, a), appendValue(nil, b)) })
	}
	panic(fmt.Sprintf("wire: %T is not a plain value", value))
}

func appendMap[K comparable](dst []byte, table map[K]any, compare func(a, b K) int) []byte {
	dst = appendUint(append(dst, tagMap), len(table))
	for _, key := range slices.SortedFunc(maps.Keys(table), compare) {
		dst = appendValue(appendValue(dst, key), table[key])
	}
	return dst
}

func (p *parser) value(depth int) any {
	tag := p.byte()
	switch tag {
	case tagNil:
		return nil
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagInteger:
		n := p.uint()
		return float64(int64(n>>1) ^ -int64(n&1))
	case tagNumber:
		return p.float()
	case tagString:
		return p.text()
	case tagEntity:
		return ecs.Entity(p.uint())
	}
	switch {
	case tag > tagMap:
		p.fail("a value has the unknown tag %d", tag)
	case depth == plain.MaxDepth:
		p.fail("a value is nested more than %d deep", plain.MaxDepth)
	case tag == tagList:
		return p.list(depth + 1)
	default:
		return p.table(depth + 1)
	}
	return nil
}

func (p *parser) list(depth int) []any {
	list := []any{}
	for n := p.count(); n > 0 && p.err == nil; n-- {
		list = append(list, p.value(depth))
	}
	return list
}

func (p *parser) table(depth int) any {
	table := map[any]any{}
	for n := p.count(); n > 0 && p.err == nil; n-- {
		key := p.value(depth)
		if !plain.IsKey(key) {
			p.fail("a key is not a string, a number or a bool")
			break
		}
		table[key] = p.value(depth)
	}
	return plain.Narrow(table)
}
