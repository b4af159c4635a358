package ecs

import (
	"reflect"
	"slices"
)

// yieldedPrefix is prepended to a component's name when another component takes that name.
const yieldedPrefix = "Builtin"

// SetYields says whether a component gives up its name when another component with that name
// is defined, which is otherwise an error. The component is then renamed with the prefix
// "Builtin". This lets Tickwire add a built-in component without breaking games that already
// use its name.
func (c *Component) SetYields(yields bool) { c.yields, c.builtin = yields, c.builtin || yields }

// Yields reports whether another component may take the name of c.
func (c *Component) Yields() bool { return c.yields }

// Yielded returns the name that the component has given up, or "".
func (c *Component) Yielded() string { return c.yielded }

// yield renames c to free its name. Nothing else changes, so existing pointers to c stay valid.
func (w *World) yield(c *Component) {
	name := c.Name()
	if c.yielded == "" {
		c.yielded = name
	}
	for w.componentsByName[c.Name()] != nil {
		c.schema.name = yieldedPrefix + c.Name()
	}
	delete(w.componentsByName, name)
	w.componentsByName[c.Name()] = c
}

// Adopt is for Tickwire's own packages. It makes a mirror store a built-in component as its Go struct T, even if
// the component has yielded its name on the server. Unlike Register it never defines a component. It reports
// false if the server has sent none that fits T. Once it has succeeded, NewMap[T] cannot fail.
func Adopt[T any](w *World) bool {
	typ := reflect.TypeFor[T]()
	if w.componentsByType[typ] != nil {
		return true
	}
	var candidates []*Component
	for name := typ.Name(); w.componentsByName[name] != nil; name = yieldedPrefix + name {
		candidates = append(candidates, w.componentsByName[name])
	}
	for _, c := range slices.Backward(candidates) {
		if schema, err := c.schema.bind(typ); err == nil && !c.schema.fromStruct {
			return w.migrate(c, schema) == nil
		}
	}
	return false
}
