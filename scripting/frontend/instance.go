package frontend

import (
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
	"github.com/tickwire/tickwire/space"
)

const (
	maxMemory = 32 << 20 // the memory that one main.lua may keep
	// maxGameTime caps the time per frame that one of the game's modules may ask for with TimeLimitMs in module.json.
	maxGameTime = 10 * time.Millisecond
)

// An environment holds the state that all the Lua bindings of one instance share.
type environment struct {
	*device
	*version
	script     *modscript.Script
	metatables map[string]*lua.LTable // the metatables, by class
	closed     bool

	// A trial is a test run of a new version's top level. It can read everything that a real run can, but has no
	// effects outside the instance.
	isTrial   bool
	heldLines []string
}

func (env *environment) object(class string, value any) lua.LValue {
	return api.NewObject(env.metatables[class], value)
}

// log prints one of the instance's console lines. A trial's lines are kept in heldLines instead, since the real
// run will print the same lines.
func (env *environment) log(line string) {
	if !env.isTrial {
		env.print(line)
	} else if len(env.heldLines) < lineBurst {
		env.heldLines = append(env.heldLines, truncate(line))
	}
}

// An instance is one run of a main.lua, with the bindings that only main.lua has.
type instance struct {
	environment
	number uint32 // the instance number of the matching server.lua, or 0 while the server runs none

	loader  loader
	actions actions
	canvas  canvas
	panel   Panel
	media   media
	cameras cameras
	store   store
}

func (r *Runner) newInstance(v *version, isTrial bool) *instance {
	in := &instance{environment: environment{device: &r.device, version: v, isTrial: isTrial}}
	env := &in.environment
	in.loader = loader{module: v.module, scripts: map[string]compiled{}}
	in.actions, in.canvas, in.store = actions{environment: env}, canvas{environment: env}, store{environment: env}
	in.cameras = cameras{environment: env, main: &r.camera}
	in.media = media{environment: env, textures: map[string]lua.LValue{}, sounds: map[string]lua.LValue{}, plays: rate.NewLimiter(soundsPerSecond, soundBurst)}
	if isTrial {
		r.readScreen()
		in.cameras.main = new(r.camera)
	}
	in.store.load()
	limits := vm.ModuleConfig()
	limits.Memory, limits.NoCoroutines, limits.Require = maxMemory, false, in.loader.find
	config := modscript.Config{
		Side: api.Client, Name: v.module.Name, Chunk: v.chunk, VM: limits, Settings: v.config,
		World: r.game.World(), Maps: r.game.Maps, Player: r.game.Player, Reads: r.game.Sent, Clock: r.clock, Plane: space.PlaneNamed(r.plane),
		SendCommand: in.sendCommand, CommandBytes: r.game.CommandBytes, Console: in.log, Prepare: in.store.open,
		Input: func() components.AgentInput { return r.merge(in) },
	}
	if v.module.IsReflex {
		config.SendTable = in.sendTable
	}
	in.script = modscript.New(config)
	in.bind()
	return in
}

func (in *instance) budget() modscript.Budget {
	if in.fromGame {
		return modscript.Budget{Time: min(in.module.TimeLimit, maxGameTime)}
	}
	return modscript.Budget{Time: in.module.TimeLimit}
}

// step runs one frame. An error means that the script has ended.
func (in *instance) step() error {
	report, err := in.script.Step(in.budget())
	if err != nil {
		return err
	}
	if !report.Suspended {
		in.canvas.finish()
	}
	if in.now >= in.store.due {
		in.store.save()
	}
	return nil
}

// reason returns the text of the script's last error, without the module's name.
func (in *instance) reason(err error) string {
	return strings.TrimPrefix(err.Error(), "["+in.module.Name+"] ")
}

// sendTable sends a table to the module's server.lua. The table is dropped if the server runs no server.lua for
// this instance, because the next server.lua will be paired with a new instance.
func (in *instance) sendTable(data any) error {
	if in.number == 0 {
		return nil
	}
	return in.send(modmsg.Table{Instance: in.number, Data: data})
}

func (in *instance) receive(table any) {
	_ = in.script.Network.Receive(table) // Receive itself warns the module's author of an error.
}

func (in *instance) sendCommand(name string, params map[string]any, done func(error)) error {
	if in.isTrial {
		return nil
	}
	return in.game.SendCommand(name, params, done)
}

// close ends the instance. It saves Storage only if the top level has finished.
func (in *instance) close() {
	if in.script.Loaded() {
		in.store.save()
	}
	in.closed = true
	in.script.Close()
	in.cameras.main.release(&in.cameras)
	for _, id := range in.media.ids {
		in.host.RemoveMedia(id)
	}
}
