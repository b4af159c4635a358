package backend

import (
	"errors"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

// An instance is one upload of a server.lua. It holds a slot of the pool until it ends.
type instance struct {
	seat *seat
	upload
	script *modscript.Script // nil until the instance's first turn

	early      []any // the tables from the client that arrived before the instance's first turn
	earlyBytes int
	// effects holds a function for each table or command that the script has sent in this turn. If the instance
	// replaces a running instance, the functions are not called until the new script has loaded, so that a
	// script that fails to load has sent nothing.
	effects   []func()
	heldBytes int

	turn     uint64 // the number of the instance's last turn
	finished bool   // the last turn ended with no work left
	ended    bool
}

func (in *instance) takeTurn() {
	s := in.seat
	if in.script == nil {
		in.open()
	}
	run := in.script.Step
	if in == s.starting {
		run = in.script.Load
	}
	report, err := run(modscript.Budget{Instructions: vm.ModuleBudget})
	if in.finished = !report.Suspended; report.Suspended {
		s.supervisor.config.Pool.suspensions.Add(1)
	}
	if err == nil && in == s.starting && in.script.Loaded() {
		in.takeOver()
	}
	if in == s.running || err == nil && in == s.acting() {
		for _, effect := range in.effects {
			effect()
		}
		clear(in.effects)
		in.effects = in.effects[:0]
	}
	if err != nil {
		in.fail(err.Error())
	}
}

// acting returns the instance whose input and messages take effect, or nil. That is the running instance, or
// else the starting instance, even before its top level has finished.
func (s *seat) acting() *instance {
	if s.running == nil && s.starting != nil && s.starting.script != nil {
		return s.starting
	}
	return s.running
}

func refuseRequire(string) (*vm.Chunk, error) {
	return nil, errors.New("require is only available in main.lua, since server.lua is one file")
}

func (in *instance) open() {
	s, room := in.seat, in.seat.supervisor.room
	view, sandbox := room.Views().Of(s.player), vm.ModuleConfig()
	sandbox.Require = refuseRequire
	in.script = modscript.New(modscript.Config{
		Side: api.Server, Name: in.Name, Chunk: in.chunk, VM: sandbox, Settings: in.Config,
		World: room.World(), Plane: room.Config().Plane, Maps: room.Maps,
		Player: func() ecs.Entity { return s.player },
		Sees:   view.Sees,
		Reads:  func(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return view.Access(e).Reads(f.Send) },
		Asset:  view.AssetOf,
		Visible: func(with *ecs.Component) []ecs.Entity {
			return s.supervisor.visible.of(view, with, s.supervisor.turns.count)
		},
		Clock: func() modscript.Clock {
			now := room.Now()
			return modscript.Clock{Tick: now.Number, Seconds: now.Seconds, Delta: now.Delta64, TickRate: room.Config().TickRate}
		},
		SendTable: in.sendTable, SendCommand: in.sendCommand,
		CommandBytes: func() int { return s.supervisor.config.Limits.CommandBytes },
		Input:        func() components.AgentInput { return s.clientInput },
		Console:      s.print,
	})
	for _, table := range in.early {
		in.receive(table)
	}
	in.early, in.Config = nil, nil
}

func (in *instance) takeOver() {
	s := in.seat
	if s.running != nil {
		s.running.end()
	}
	s.running, s.starting = in, nil
	s.send(modmsg.Started{Instance: in.Instance})
}

// fail ends the instance, and tells its client why.
func (in *instance) fail(reason string) {
	if s := in.seat; in == s.running {
		s.send(modmsg.Stopped{Instance: in.Instance, Reason: reason})
	} else {
		s.send(modmsg.Refused{Instance: in.Instance, Reason: reason})
	}
	in.end()
}

func (in *instance) end() {
	s := in.seat
	if in == s.running {
		s.running = nil
	} else {
		s.starting = nil
	}
	if in.cancel != nil {
		in.cancel()
	}
	if in.script != nil {
		in.script.Close()
	}
	in.ended = true
	s.supervisor.config.Pool.free()
}
