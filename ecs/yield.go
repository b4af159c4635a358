package ecs

// yieldedPrefix goes before the name of a component that has given its own to another.
const yieldedPrefix = "Builtin"

// SetYields says whether a component gives up its name when another component with that name
// is defined, which is otherwise an error. The component is then renamed with the prefix
// "Builtin". This lets Tickwire add a built-in component without breaking games that already
// use its name.
func (c *Component) SetYields(yields bool) { c.yields = yields }

// Yields reports whether another component may take this one's name.
func (c *Component) Yields() bool { return c.yields }

// Yielded returns the name that the component has given up, or "".
func (c *Component) Yielded() string { return c.yielded }

// yield renames c. Nothing else changes, so whatever holds c stays valid.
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
