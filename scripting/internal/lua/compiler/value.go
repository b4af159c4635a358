package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

type valueKind uint8

const (
	scalar    valueKind = iota // in each row a number, a bool or nil
	object                     // in all rows the same string, table, function or userdata
	component                  // each row's own value of one component
	entity                     // each row's entity
	mixed                      // one of the last three in some rows, and something else in others
)

// A value stands for what a register holds in each row.
type value struct {
	kind valueKind

	number                  node // valid only in the rows of the mask isNumber
	isNumber, isNil, truthy node

	object    lua.LValue
	component *ecs.Component
}

var nilValue = value{isNil: all}

func numberValue(n node) value  { return value{number: n, isNumber: all, truthy: all} }
func boolValue(mask node) value { return value{truthy: mask} }

// constantValue returns the value of something that is the same in every row.
func (p *program) constantValue(lv lua.LValue) value {
	switch lv := lv.(type) {
	case *lua.LNilType:
		return nilValue
	case lua.LNumber:
		return numberValue(p.constant(float64(lv)))
	case lua.LBool:
		if lv {
			return boolValue(all)
		}
		return boolValue(none)
	}
	return value{kind: object, object: lv, truthy: all}
}

// merge gives a in the rows of mask and b in the others.
func (p *program) merge(mask node, a, b value) value {
	if a == b {
		return a
	}
	merged := value{truthy: p.choose(mask, a.truthy, b.truthy)}
	if a.kind != scalar || b.kind != scalar {
		merged.kind = mixed
		return merged
	}
	merged.isNumber, merged.isNil = p.choose(mask, a.isNumber, b.isNumber), p.choose(mask, a.isNil, b.isNil)
	switch {
	case a.isNumber == none:
		merged.number = b.number
	case b.isNumber == none:
		merged.number = a.number
	default:
		merged.number = p.choose(mask, a.number, b.number)
	}
	return merged
}

func (p *program) isBool(v value) node { return p.not(p.or(v.isNumber, v.isNil)) }

// scalarsEqual is Lua's == for two scalars.
func (p *program) scalarsEqual(a, b value) node {
	sameTruth := p.choose(a.truthy, b.truthy, p.not(b.truthy))
	equal := p.or(p.and(a.isNil, b.isNil), p.and(p.and(p.isBool(a), p.isBool(b)), sameTruth))
	if numbers := p.and(a.isNumber, b.isNumber); numbers != none {
		equal = p.or(equal, p.and(numbers, p.apply(opEqual, a.number, b.number)))
	}
	return equal
}
