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

// An instance is one upload of a server.lua. It has a place in the pool until it ends.
type instance struct {
	seat *seat
	upload
	half *modscript.Script // from its first turn on

	early      []any // tables that came before that
	earlyBytes int
	// effects are the tables and commands of its turn. Those of a successor wait
	// until it has loaded, so that one that fails has done nothing.
	effects   []func()
	heldBytes int

	turn     uint64 // the host's count at its last
	finished bool   // that turn ended with no work left
	ended    bool
}

func (in *instance) takeTurn() {
	s := in.seat
	if in.half == nil {
		in.open()
	}
	run := in.half.Step
	if in == s.starting {
		run = in.half.Load
	}
	report, err := run(modscript.Budget{Instructions: vm.ModuleBudget})
	if in.finished = !report.Suspended; report.Suspended {
		s.host.config.Pool.suspensions.Add(1)
	}
	if err == nil && in == s.starting && in.half.Loaded() {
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

// acting returns the instance whose input and messages count, or nil. With none to
// replace, a top level need not end to act.
func (s *seat) acting() *instance {
	if s.running == nil && s.starting != nil && s.starting.half != nil {
		return s.starting
	}
	return s.running
}

func refuseRequire(string) (*vm.Chunk, error) {
	return nil, errors.New("require is only available in main.lua, since server.lua is one file")
}

func (in *instance) open() {
	s, room := in.seat, in.seat.host.room
	view, sandbox := room.Views().Of(s.player), vm.ModuleConfig()
	sandbox.Require = refuseRequire
	in.half = modscript.New(modscript.Config{
		Side: api.Server, Name: in.Name, Chunk: in.chunk, VM: sandbox, Settings: in.Config,
		World:   room.World(),
		Player:  func() ecs.Entity { return s.player },
		Sees:    view.Sees,
		Reads:   func(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return view.Access(e).Reads(f.Send) },
		Asset:   view.AssetOf,
		Visible: func(with *ecs.Component) []ecs.Entity { return s.host.visible(view, with) },
		Clock: func() modscript.Clock {
			now := room.Now()
			return modscript.Clock{Tick: now.Number, Seconds: now.Seconds, Delta: now.Delta64, TickRate: room.Config().TickRate}
		},
		SendTable: in.sendTable, SendCommand: in.sendCommand,
		CommandBytes: func() int { return s.host.config.Limits.CommandBytes },
		Input:        func() components.AgentInput { return s.client },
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
	if in.half != nil {
		in.half.Close()
	}
	in.ended = true
	s.host.config.Pool.free()
}
