package frontend

import (
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

const (
	maxMemory = 32 << 20 // of one client half, as accounted
	// maxGameTime caps the TimeLimitMs that a game's module gives itself.
	maxGameTime = 10 * time.Millisecond
)

// An instance is one run of a main.lua.
type instance struct {
	*version
	runner *Runner
	half   *modscript.Script
	number uint32 // of its server half, or 0 while it has none
	closed bool

	// A trial reads all that a real run would, and changes nothing outside itself.
	isTrial   bool
	heldLines []string

	metas       map[string]*lua.LTable
	scripts     map[string]compiled
	actions     []*action
	canvas      canvas
	panel       Panel
	media       media
	main        *camera
	mainObject  lua.LValue
	cameras     []*camera
	store       store
	storageOpen bool
}

func (r *Runner) newInstance(v *version, isTrial bool) *instance {
	in := &instance{version: v, runner: r, isTrial: isTrial, main: &r.camera, scripts: map[string]compiled{}}
	in.media = media{textures: map[string]lua.LValue{}, sounds: map[string]lua.LValue{}}
	if isTrial {
		r.aimCameras()
		in.main = new(r.camera)
	}
	in.loadStorage()
	limits := vm.ModuleConfig()
	limits.Memory, limits.NoCoroutines, limits.Require = maxMemory, false, in.findScript
	config := modscript.Config{
		Side: api.Client, Name: v.module.Name, Chunk: v.chunk, VM: limits, Settings: v.config,
		World: r.game.World(), Player: r.game.Player, Reads: r.game.Sent, Clock: r.clock,
		SendCommand: in.sendCommand, CommandBytes: r.game.CommandBytes, Console: in.print, Prepare: in.openStorage,
		Input: func() components.AgentInput { return r.merge(in) },
	}
	if v.module.IsReflex {
		config.SendTable = in.sendTable
	}
	in.half = modscript.New(config)
	in.bind()
	return in
}

func (r *Runner) clock() modscript.Clock {
	tick, rate := r.game.Tick(), max(r.game.TickRate(), 1)
	return modscript.Clock{Tick: tick, Seconds: float64(tick) / float64(rate), Delta: r.delta.Seconds(), TickRate: rate}
}

func (in *instance) budget() modscript.Budget {
	if in.fromGame {
		return modscript.Budget{Time: min(in.module.TimeLimit, maxGameTime)}
	}
	return modscript.Budget{Time: in.module.TimeLimit}
}

// step runs one frame. An error is the end of the half.
func (in *instance) step() error {
	report, err := in.half.Step(in.budget())
	if err != nil {
		return err
	}
	if !report.Suspended {
		in.finishDrawing()
	}
	if in.runner.now >= in.store.due {
		in.saveStorage()
	}
	return nil
}

// reason words the half's last error without the module's name.
func (in *instance) reason(err error) string {
	return strings.TrimPrefix(err.Error(), "["+in.module.Name+"] ")
}

// sendTable drops what is meant for a server half that is gone, or not yet there:
// the next one will have a fresh client half.
func (in *instance) sendTable(data any) error {
	if in.number == 0 {
		return nil
	}
	return in.runner.send(modmsg.Table{Instance: in.number, Data: data})
}

func (in *instance) receive(table any) {
	_ = in.half.Network.Receive(table) // the half has warned the author
}

func (in *instance) sendCommand(name string, params map[string]any, done func(error)) error {
	if in.isTrial {
		return nil
	}
	return in.runner.game.SendCommand(name, params, func(err error) {
		if !in.closed {
			done(err)
		}
	})
}

// close does not save what a top level has left half done.
func (in *instance) close() {
	if in.half.Loaded() {
		in.saveStorage()
	}
	in.closed = true
	in.half.Close()
	in.main.release(in)
	for _, id := range in.media.ids {
		in.runner.host.RemoveMedia(id)
	}
}
