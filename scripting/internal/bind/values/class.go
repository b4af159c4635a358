package values

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// class describes one value type to Lua.
type class struct {
	kind
	fields     []string
	defaults   tuple // for the arguments that new is not given
	constants  map[string]tuple
	properties map[string]func(*lua.LState, tuple) lua.LValue // computed, and read-only
	makers     map[string]lua.LGFunction                      // functions that are called only on the type
	methods    map[string]lua.LGFunction                      // called as Type.F(a, b) or a:F(b)
	operators  map[string]lua.LGFunction
}

var classes = []*class{vector2Class(), vector3Class(), colorClass(), rectClass(), quaternionClass()}

func (c *class) open(L *lua.LState) {
	methods := L.SetFuncs(L.NewTable(), c.methods)
	meta := L.SetFuncs(api.Metatable(L, c.String()), map[string]lua.LGFunction{
		"__index":    func(L *lua.LState) int { return api.Result(L, c.get(L, methods)) },
		"__newindex": c.set,
		"__eq":       c.equal,
		"__tostring": func(L *lua.LState) int { return api.Result(L, lua.LString(c.format(*c.check(L, 1)))) },
		"__concat":   concat,
	})
	L.G.Registry.RawSetString(c.String(), L.SetFuncs(meta, c.operators))

	functions := L.SetFuncs(L.SetFuncs(L.NewTable(), c.methods), c.makers)
	functions.RawSetString("new", L.NewFunction(c.construct))
	// The global, such as Vector3, is userdata, because a script could change a table with rawset.
	typeMeta := L.SetFuncs(api.Metatable(L, c.String()+" type"), map[string]lua.LGFunction{
		"__index":    func(L *lua.LState) int { return api.Result(L, c.getStatic(L, functions)) },
		"__newindex": func(L *lua.LState) int { L.RaiseError("%s is read-only", c.kind); return 0 },
		"__call":     func(L *lua.LState) int { L.Remove(1); return c.construct(L) },
		"__tostring": func(L *lua.LState) int { return api.Result(L, lua.LString(c.String())) },
	})
	L.SetGlobal(c.String(), api.NewObject(typeMeta, c))
}

func (c *class) construct(L *lua.LState) int {
	if L.GetTop() > len(c.fields) {
		L.RaiseError("%s.new takes %s, but got %d arguments", c.kind, strings.Join(c.fields, ", "), L.GetTop())
	}
	t := c.defaults
	for i := range c.fields {
		if L.Get(i+1) != lua.LNil {
			t[i] = checkNumber(L, i+1)
		}
	}
	return c.push(L, t)
}

func (c *class) get(L *lua.LState, methods *lua.LTable) lua.LValue {
	t, name := c.check(L, 1), key(L)
	if i := slices.Index(c.fields, name); i >= 0 {
		return lua.LNumber(t[i])
	}
	if property := c.properties[name]; property != nil {
		return property(L, *t)
	}
	method := methods.RawGetString(name)
	if method == lua.LNil {
		c.unknown(L, name, slices.Concat(c.fields, names(c.properties), names(c.methods)))
	}
	return method
}

func (c *class) getStatic(L *lua.LState, functions *lua.LTable) lua.LValue {
	name := key(L)
	if function := functions.RawGetString(name); function != lua.LNil {
		return function
	}
	constant, ok := c.constants[name]
	if !ok {
		c.unknown(L, name, slices.Concat([]string{"new"}, names(c.constants), names(c.makers), names(c.methods)))
	}
	return c.wrap(L, constant)
}

func (c *class) set(L *lua.LState) int {
	t, name := c.check(L, 1), key(L)
	i := slices.Index(c.fields, name)
	number, isNumber := L.Get(3).(lua.LNumber)
	switch {
	case c.properties[name] != nil || c.methods[name] != nil:
		L.RaiseError("%s.%s is read-only", c.kind, name)
	case i < 0:
		c.unknown(L, name, c.fields)
	case !isNumber:
		L.RaiseError("%s.%s must be a number, got %s", c.kind, name, api.TypeName(L.Get(3)))
	}
	t[i] = float64(number)
	return 0
}

func (c *class) unknown(L *lua.LState, name string, known []string) {
	api.ChargeHint(L, name, len(known))
	L.RaiseError("%s has no member %.60q%s", c.kind, name, suggest.Hint(name, known))
}

func (c *class) equal(L *lua.LState) int {
	a, b := *c.check(L, 1), *c.check(L, 2)
	return api.Result(L, lua.LBool(a.equals(b)))
}

func (c *class) format(t tuple) string {
	parts := make([]string, len(c.fields))
	for i := range parts {
		parts[i] = vm.FormatNumber(t[i])
	}
	return c.String() + "(" + strings.Join(parts, ", ") + ")"
}

func concat(L *lua.LState) int {
	for n := 1; n <= 2; n++ {
		if operand := L.Get(n); unwrap(operand) == nil && !lua.LVCanConvToString(operand) {
			L.RaiseError("attempt to concatenate a %s value", operand.Type())
		}
	}
	left, right := vm.ToString(L, L.Get(1)), vm.ToString(L, L.Get(2))
	vm.Allocate(L, len(left)+len(right))
	return api.Result(L, lua.LString(left+right))
}

// key returns the key of an __index or __newindex call.
func key(L *lua.LState) string { return api.Key(L.Get(2)) }

func names[V any](members map[string]V) []string { return slices.Collect(maps.Keys(members)) }
