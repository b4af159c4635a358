package replica

import "github.com/tickwire/tickwire/ecs"

// Command describes a command that players may send.
type Command struct {
	Name   string
	Params []Param
}

// Param describes a parameter of a command.
type Param struct {
	Field     ecs.Field
	Min, Max  float64 // infinite where there is no bound
	MaxLength int     // 0 for no limit
	Owned     bool    // it must name the player's own entity
	Optional  bool    // it may be left out
}

// Commands describes the commands that players may send. Do not change the result.
func (r *Replica) Commands() []Command {
	if r.described == r.shown {
		return r.commands
	}
	r.described, r.commands = r.shown, nil
	for _, spec := range r.shown.Commands {
		command := Command{Name: spec.Name}
		for _, param := range spec.Params {
			command.Params = append(command.Params, Param(param))
		}
		r.commands = append(r.commands, command)
	}
	return r.commands
}
