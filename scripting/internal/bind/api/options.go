package api

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Options is a Lua table of options whose keys and value types have been checked against the members of a Class.
// Its methods return zero values for keys that were left out.
type Options struct {
	l     *lua.LState
	owner string
	table *lua.LTable
}

// Options checks a Lua table of options against the class, and raises an error if a key or a type is wrong. A
// nil value counts as an empty table. Error messages begin with owner, such as `system "regen"`.
func (c Class) Options(L *lua.LState, owner string, value lua.LValue) Options {
	table, isTable := value.(*lua.LTable)
	if !isTable {
		if value != lua.LNil {
			Raisef(L, "%s: expected a table of options, got %s", owner, TypeName(value))
		}
		table = L.CreateTable(0, 0)
	}
	o := Options{L, owner, table}
	for key, value := range vm.Pairs(table) {
		name := Key(key)
		m := c.member(name)
		if m == nil {
			ChargeHint(L, name, len(c.Members))
			o.Failf("unknown option %.64q%s; the options are %s", name, suggest.Hint(name, c.Names()), strings.Join(c.Names(), ", "))
		}
		if p := newParam(name, m.Signature); !p.accepts(value) {
			o.Failf("%s must be %s, got %s", name, p.wanted(), TypeName(value))
		}
	}
	return o
}

// Failf raises an error about the options.
func (o Options) Failf(format string, args ...any) {
	Raisef(o.l, "%s: "+format, append([]any{o.owner}, args...)...)
}

// Check raises err, unless it is nil, as an error about the options.
func (o Options) Check(err error) {
	if err != nil {
		o.Failf("%w", err)
	}
}

// Get returns an option's Lua value, unconverted.
func (o Options) Get(key string) lua.LValue { return o.table.RawGetString(key) }

// Has reports whether an option was given.
func (o Options) Has(key string) bool { return o.Get(key) != lua.LNil }

// Bool returns an option of the type boolean.
func (o Options) Bool(key string) bool { return o.Get(key) == lua.LTrue }

// String returns an option of the type string.
func (o Options) String(key string) string { return lua.LVAsString(o.Get(key)) }

// Number returns an option of the type number.
func (o Options) Number(key string) float64 { return float64(lua.LVAsNumber(o.Get(key))) }

// Function returns an option that is a function.
func (o Options) Function(key string) *lua.LFunction {
	fn, _ := o.Get(key).(*lua.LFunction)
	return fn
}

// Count returns an option that must be a whole number from 1 up.
func (o Options) Count(key string) int {
	n := o.Number(key)
	if o.Has(key) && (n < 1 || n > math.MaxInt32 || n != math.Trunc(n)) {
		o.Failf("%s must be a whole number from 1 to %d, not %s", key, math.MaxInt32, vm.FormatNumber(n))
	}
	return int(n)
}

// Strings returns an option that is a list of strings, or one string.
func (o Options) Strings(key string) []string { return o.AppendStrings(nil, key) }

// AppendStrings is Strings into an empty slice.
func (o Options) AppendStrings(texts []string, key string) []string {
	switch value := o.Get(key).(type) {
	case lua.LString:
		return append(texts, string(value))
	case *lua.LUserData:
		o.Failf("%s must be a list of strings, got %s", key, TypeName(value))
	case *lua.LTable:
		for index, item := range vm.Pairs(value) {
			if index != lua.LNumber(len(texts)+1) || item.Type() != lua.LTString {
				o.Failf(`%s must be a list of strings, such as { "a", "b" }`, key)
			}
			texts = append(texts, item.String())
		}
	}
	return texts
}
