package api

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// kinds is a set of the kinds of value that a signature tells apart.
type kinds uint8

const (
	stringKind kinds = 1 << iota
	numberKind
	booleanKind
	functionKind
	entityKind
	tableKind // a table, or an object other than an entity
	otherKind

	anyKind = otherKind<<1 - 1
)

var kindNames = map[kinds]string{
	stringKind: "string", numberKind: "number", booleanKind: "boolean", functionKind: "function", tableKind: "table", anyKind: "any",
}

// accepts does not look inside a table, or inside an object that stands for a table.
func (p *param) accepts(value lua.LValue) bool {
	kind := otherKind
	switch value.Type() {
	case lua.LTNil:
		return p.optional || p.kinds == anyKind
	case lua.LTString:
		kind = stringKind
	case lua.LTNumber:
		kind = numberKind
	case lua.LTBool:
		kind = booleanKind
	case lua.LTFunction:
		kind = functionKind
	case lua.LTTable:
		kind = tableKind
	case lua.LTUserData:
		const either = entityKind | tableKind
		if p.kinds&either == either {
			return true
		}
		if kind = tableKind; TypeName(value) == "Entity" {
			kind = entityKind
		}
	}
	return p.kinds&kind != 0
}

// kindOf returns the kind of the values of a type that is not a union.
func kindOf(typ string) kinds {
	switch {
	case typ == "any":
		return anyKind
	case typ == "string" || strings.HasPrefix(typ, `"`):
		return stringKind
	case typ == "number" || typ == "integer":
		return numberKind
	case typ == "boolean":
		return booleanKind
	case typ == "Entity":
		return entityKind
	case strings.HasPrefix(typ, "fun("):
		return functionKind
	}
	return tableKind
}

func (p *param) wanted() string {
	var words []string
	for typ := range splitOutside(p.typ, '|') {
		words = append(words, describe(typ))
	}
	return strings.Join(slices.Compact(words), " or ")
}

// isPlainTable reports whether a script writes a type as a table. Any other name is a class of objects.
func isPlainTable(typ string) bool {
	return strings.HasPrefix(typ, "table") || strings.HasSuffix(typ, "[]") || strings.HasSuffix(typ, "Options") ||
		typ == "Components" || typ == "Filter"
}

// describe returns the words for a type in an error message. It calls a class of objects by its name, so that
// the message does not ask for "a table" where a Rect is needed.
func describe(typ string) string {
	switch kind := kindOf(typ); {
	case kind == entityKind:
		return "an entity"
	case kind != tableKind || isPlainTable(typ):
		return "a " + kindNames[kind]
	case strings.ContainsRune("AEIOU", rune(typ[0])):
		return "an " + typ
	}
	return "a " + typ
}
