package replica

import "github.com/tickwire/tickwire/internal/wire"

// Command describes a command that players may send. It has these fields:
//
//	Name   string
//	Params []Param
type Command = wire.CommandSpec

// Param describes a parameter of a command, as the server's catalog has it. It has these fields:
//
//	Field     ecs.Field
//	Min, Max  float64 // infinite where there is no bound
//	MaxLength int     // 0 for no limit
//	Owned     bool    // the parameter must name the player's own entity
//	Optional  bool    // the parameter may be left out
type Param = wire.ParamSpec

// Commands describes the commands that players may send. Do not change the result.
func (r *Replica) Commands() []Command { return r.catalog.Commands }
