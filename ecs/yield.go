package ecs

// yieldedPrefix goes before the name of a component that has given its own to another.
const yieldedPrefix = "Builtin"

// SetYields says whether a component gives up its name when another of that name is defined,
// which is otherwise an error. It then goes on as "Builtin" and that name. This lets a
// built-in component be added without breaking the games that have their own of that name.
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
