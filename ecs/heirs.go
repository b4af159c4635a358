package ecs

import "slices"

// heirs says which component of the world takes the values of each stored component. A stored component is
// missing from the result if the game has no place for it. No component of the world takes more than one.
func (w *World) heirs(stored []*savedComponent) map[*savedComponent]*Component {
	heirs, byName := map[*savedComponent]*Component{}, map[string]*savedComponent{}
	for _, saved := range stored {
		byName[saved.schema.name] = saved
		if c := w.componentsByName[saved.schema.name]; c != nil {
			heirs[saved] = c
		}
	}
	// isFree reports whether a renamed component may take a stored one. A built-in that has got its name back
	// from the game's own component does not inherit that component's values.
	isFree := func(saved *savedComponent) bool {
		heir := heirs[saved]
		return heir == nil || heir.builtin && (!saved.fromGo || saved.schema.options.Profile || byName[yieldedPrefix+saved.schema.name] != nil)
	}
	for _, c := range w.components {
		own := byName[c.Name()]
		if c.retired || own != nil && own.rows.any() {
			continue
		}
		// A state lists components that no entity has, so the one with values is preferred.
		source := own
		for _, name := range c.schema.options.Was {
			if saved := byName[name]; saved != nil && isFree(saved) && (source == nil || !source.rows.any() && saved.rows.any()) {
				source = saved
			}
		}
		if source != own {
			delete(heirs, own)
			heirs[source] = c
		}
	}
	return heirs
}

// awaitedBy returns the component that a saved state has declared for a Go struct that is now used for the first
// time, or nil.
func (w *World) awaitedBy(schema *Schema) *Component {
	for _, name := range slices.Concat([]string{schema.name}, schema.options.Was) {
		if c := w.componentsByName[name]; c != nil && c.awaitsStruct {
			return c
		}
	}
	return nil
}
