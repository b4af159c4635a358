package api

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// rest is the name of a parameter that stands for any number of arguments.
const rest = "..."

type param struct {
	name, typ string
	optional  bool
	choices   []string // the alternatives of a union type
}

func newParam(name, typ string) param {
	name, optional := strings.CutSuffix(name, "?")
	return param{name, typ, optional, splitOutside(typ, '|')}
}

func parseSignature(signature string) (params []param, results string) {
	parts := splitOutside(signature, ':')
	for _, text := range splitOutside(parts[0][1:len(parts[0])-1], ',') {
		if name, typ, found := strings.Cut(text, ": "); found {
			params = append(params, newParam(name, typ))
		}
	}
	return params, strings.Join(parts[1:], ": ")
}

// splitOutside splits at the separators that are outside all brackets.
func splitOutside(text string, separator rune) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("({<", r):
			depth++
		case strings.ContainsRune(")}>", r):
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func checkArguments(L *lua.LState, method string, params []param) {
	for i, p := range params {
		first, last := i+2, i+2
		if p.name == rest {
			last = L.GetTop()
		}
		for n := first; n <= last; n++ {
			if value := L.Get(n); !p.accepts(value) {
				Raisef(L, "%s: argument %d (%s) must be %s, got %s", method, n-1, p.name, p.wanted(), TypeName(value))
			}
		}
		if p.name == rest {
			return
		}
	}
	if n := Surplus(L, 1+len(params)); n > 0 {
		Raisef(L, "%s takes %s, so argument %d is one too many", method, listParams(params), n-1)
	}
}

// Surplus looks for extra arguments. few is the number of stack values that are expected. Surplus returns the
// stack index of the first value beyond those, or 0 if there is none. A nil does not count, since a Lua wrapper
// passes nil for each argument that it was not given.
func Surplus(L *lua.LState, few int) int {
	for n := few + 1; n <= L.GetTop(); n++ {
		if L.Get(n) != lua.LNil {
			return n
		}
	}
	return 0
}

func listParams(params []param) string {
	if len(params) == 0 {
		return "no arguments"
	}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return "only (" + strings.Join(names, ", ") + ")"
}

func (p param) accepts(value lua.LValue) bool {
	return p.optional && value == lua.LNil ||
		slices.ContainsFunc(p.choices, func(typ string) bool { return fits(typ, value) })
}

// fits reports whether a value has a type. It does not look inside a table, or inside an object
// that stands for a table.
func fits(typ string, value lua.LValue) bool {
	switch kind := kindOf(typ); kind {
	case "any":
		return true
	case "table":
		return value.Type() == lua.LTTable || value.Type() == lua.LTUserData && TypeName(value) != "Entity"
	default:
		return TypeName(value) == kind
	}
}

// kindOf returns the TypeName of the values of a type.
func kindOf(typ string) string {
	switch {
	case slices.Contains([]string{"any", "string", "number", "boolean", "Entity"}, typ):
		return typ
	case typ == "integer":
		return "number"
	case strings.HasPrefix(typ, `"`):
		return "string"
	case strings.HasPrefix(typ, "fun("):
		return "function"
	}
	return "table"
}

func (p param) wanted() string {
	var kinds []string
	for _, typ := range p.choices {
		kinds = append(kinds, describe(typ))
	}
	return strings.Join(slices.Compact(kinds), " or ")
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
	case kind == "Entity":
		return "an entity"
	case kind != "table" || isPlainTable(typ):
		return "a " + kind
	case strings.ContainsRune("AEIOU", rune(typ[0])):
		return "an " + typ
	}
	return "a " + typ
}
