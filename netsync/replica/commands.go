package replica

import "github.com/tickwire/tickwire/internal/wire"

// Command describes a command that players may send.
type Command struct {
	Name   string
	Params []Param
}

// Param describes a parameter of a command, as the server's catalog has it. It has these fields:
//
//	Field     ecs.Field
//	Min, Max  float64 // infinite where there is no bound
//	MaxLength int     // 0 for no limit
//	Owned     bool    // the parameter must name the player's own entity
//	Optional  bool    // the parameter may be left out
type Param wire.ParamSpec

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
