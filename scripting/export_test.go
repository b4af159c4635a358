package scripting

import "github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"

// Loops returns the loops of the systems that have an each function, by name.
func (i *Instance) Loops() map[string]*ecsbind.Each { return i.loops }
