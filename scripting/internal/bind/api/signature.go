package api

import (
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// rest is the name of a parameter that stands for any number of arguments.
const rest = "..."

type param struct {
	name, typ string
	optional  bool
	kinds     kinds
}

func newParam(name, typ string) param {
	name, optional := strings.CutSuffix(name, "?")
	p := param{name: name, typ: typ, optional: optional}
	for choice := range splitOutside(typ, '|') {
		p.kinds |= kindOf(choice)
	}
	return p
}

func parseSignature(signature string) (params []param, results string) {
	parts := slices.Collect(splitOutside(signature, ':'))
	for text := range splitOutside(parts[0][1:len(parts[0])-1], ',') {
		if name, typ, found := strings.Cut(text, ": "); found {
			params = append(params, newParam(name, typ))
		}
	}
	return params, strings.Join(parts[1:], ": ")
}

// splitOutside splits at the separators that are outside all brackets.
func splitOutside(text string, separator byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		depth, start := 0, 0
		for i := range len(text) {
			switch text[i] {
			case '(', '{', '<':
				depth++
			case ')', '}', '>':
				depth--
			case separator:
				if depth == 0 {
					if !yield(strings.TrimSpace(text[start:i])) {
						return
					}
					start = i + 1
				}
			}
		}
		yield(strings.TrimSpace(text[start:]))
	}
}

func checkArguments(L *lua.LState, method string, params []param) {
	for i := range params {
		p, first, last := &params[i], i+2, i+2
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
