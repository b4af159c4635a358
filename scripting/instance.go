package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/wire/ruleset"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/mapbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// Config adjusts the scripts of one simulation. The zero value works.
type Config struct {
	// Print gets each line that a script prints. If Print is nil, the lines are dropped.
	Print func(line string)
	// Instructions limits the Lua instructions that a system, a command or a handler may run in one tick; 0
	// means 20 million.
	Instructions int
	// MemoryMiB is an approximate limit on the memory of the scripts' Lua values; 0 means 512.
	MemoryMiB int
}

// Instance is a [Program] that has been loaded into one simulation. It belongs to the goroutine that ticks the
// simulation.
type Instance struct {
	program   *Program
	sim       *systems.Simulation
	room      *roomAPI // nil in a simulation that is not part of a room
	state     *vm.State
	world     *ecsbind.World
	questions spacebind.Questions
	host      compiler.Host // what compiled code can use
	budget    int64
	random    *rand.Rand // the source of math.random
	migrating bool       // a component's migrate function is running
	tiles     mapbind.Editor
	emitted   int // how many events the scripts have emitted

	inTest        bool     // the instance serves a test, between ticks; see BindRoom
	declaring     bool     // the top levels are running
	entry         int      // the index of the entry point whose top level is running
	entityMembers []string // the names that a component cannot have
	components    []declaredComponent
	declarations  []declaration
	redefine      func() error // applies the new schemas that CheckTakeOver has prepared

	required map[string]script        // the modules that have been found, by name
	loops    map[string]*ecsbind.Each // the loops of the systems that have an each function, by name

	needs    ruleset.Needs // what clients get of the scripts
	mistakes *mistakeLog   // nil on a client, and in a game without predicted.lua
	client   *clientSide   // nil on a server

	refreshTime func(*lua.LState) // updates the global Time
	shownTime   systems.Tick      // the tick that the global Time currently shows
}

// Load runs the top level of each entry point, in order, and defines the
// components that they declare. After an error the room's world is unchanged.
func (p *Program) Load(room *systems.Room, c Config) (*Instance, error) {
	return p.load(&room.Simulation, room, c)
}

// LoadSimulation is like Load, for a simulation that is not part of a room. The scripts then lack the globals
// Players, Room, Rooms, Boards and Services, and the methods Notify, Owned, Hide and Show.
func (p *Program) LoadSimulation(sim *systems.Simulation, c Config) (*Instance, error) {
	return p.load(sim, nil, c)
}

func (p *Program) load(sim *systems.Simulation, room *systems.Room, c Config) (*Instance, error) {
	i, err := p.newInstance(sim, sim, room, c)
	if err != nil {
		return nil, err
	}
	if err := i.defineComponents(); err != nil {
		i.Close()
		return nil, err
	}
	return i, nil
}

// newInstance makes an instance for sim, and runs the top level of each entry point. room is the room that sim
// is part of, or nil. While the top levels run, they see the clock, the random numbers and the components of the
// simulation initial, which may be sim itself.
func (p *Program) newInstance(initial, sim *systems.Simulation, room *systems.Room, c Config) (*Instance, error) {
	i := &Instance{program: p, sim: initial}
	if room != nil {
		i.room = newRoomAPI(i, room)
	}
	if err := i.start(sim, c); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(p.entries, script.isPredicted) {
		if err := i.rehearse(c); err != nil {
			i.Close()
			return nil, err
		}
	}
	return i, nil
}

// start makes the Lua state, runs the top levels, and then switches the instance to sim.
func (i *Instance) start(sim *systems.Simulation, c Config) error {
	if c.MemoryMiB < 0 {
		return fmt.Errorf("the limit on memory cannot be %d MiB", c.MemoryMiB)
	}
	if c.Instructions < 0 {
		return fmt.Errorf("the limit on instructions cannot be %d", c.Instructions)
	}
	i.budget, i.required = int64(cmp.Or(c.Instructions, defaultBudget)), map[string]script{}
	i.loops = map[string]*ecsbind.Each{}
	random := *i.sim.Rand() // A Rand only points to its source, so this copy can be switched to sim's source below.
	i.random = &random
	reseed := func(seed uint64) {
		i.refuseInMigrate()
		i.sim.Reseed(seed)
	}
	i.state = vm.New(vm.Config{Print: c.Print, Require: i.require, Rand: &random, Reseed: reseed, Memory: int64(c.MemoryMiB) << 20})
	values.Open(i.state.L)
	i.bind(sim)
	i.describeToCompiler()
	i.refreshTime = i.timeClass().Snapshot(i.state.L)
	if err := i.runTopLevels(); err != nil {
		i.Close()
		return err
	}
	i.sim, random = sim, *sim.Rand()
	return nil
}

func (i *Instance) require(name string) (*vm.Chunk, error) {
	module, err := i.program.module(name)
	if err != nil {
		return nil, err
	}
	i.required[name] = module
	if i.room != nil {
		i.room.yieldGlobals(i.state.L, module.chunk)
	}
	return module.chunk, nil
}

// bind sets the globals through which the Lua state reaches sim.
func (i *Instance) bind(sim *systems.Simulation) {
	i.world = ecsbind.New(sim.World(), i.hooks(sim))
	i.questions = spacebind.Questions{World: i.world, Source: wholeWorld{i}, Plane: sim.Config().Plane, Lenient: true, MomentSeenBy: sim.MomentSeenBy}
	i.tiles.Connect(i.world, sim.Maps(), sim.Config().Plane)
	L, metas := i.state.L, map[string]*lua.LTable{}
	for _, class := range i.classes() {
		metas[class.Name] = class.Bind(L, i.checkPhase)
		if class.Name == "Entity" {
			i.entityMembers = class.Names()
		}
	}
	i.world.Open(L, metas["Entity"], metas["Store"])
	i.tiles.Open(metas["Map"])
	if i.room != nil {
		i.room.offerGlobals(L)
	}
}

func (i *Instance) checkPhase(L *lua.LState, method string, phase api.Phase) {
	i.world.CheckJournal(L)
	i.refuseInMigrate()
	if i.inTest { // No rule begins between two of a test's calls, which is when a room looks at positions again.
		i.sim.Index().Expire(false)
	}
	switch {
	case phase == api.Running && i.declaring:
		api.Raisef(L, "%s cannot be called at the top level of a script, which only declares; call it in World:OnStart, a system, a command or a handler", method)
	case phase == api.Declaring && !i.declaring:
		api.Raisef(L, "%s declares, so call it at the top level of a script, before the game runs", method)
	}
}

func (i *Instance) runTopLevels() error {
	i.declaring = true
	defer func() { i.declaring = false }()
	for n, entry := range i.program.entries {
		if i.client != nil && !entry.isPredicted() {
			continue
		}
		i.entry = n
		top := i.state.Load(entry.chunk)
		if err := i.run(site{file: entry.Name}, i.budget, func(L *lua.LState) { call(L, top, 0) }); err != nil {
			return err
		}
	}
	return nil
}

// Link installs the declared systems, commands and handlers as the simulation's script rules. Call it once Go
// code has defined its components. An error lists every mistake, and the simulation then keeps its previous
// rules. The system names in the options before and after are checked later, by the simulation's Start.
func (i *Instance) Link() error {
	rules := &systems.Rules{}
	rules.SetNeeds(i.needs)
	var errs []error
	for _, d := range i.declarations {
		if i.client != nil {
			errs = append(errs, i.client.link(d, rules))
		} else if d.predicted {
			errs = append(errs, d.site.locate(rules.DeclarePredicted(func() error { return d.link(rules) })))
		} else {
			errs = append(errs, d.site.locate(d.link(rules)))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if i.mistakes != nil {
		i.mistakes.link()
	}
	return i.sim.Scripts().Set(rules)
}

// Close releases the Lua state. From then on the instance's rules fail.
func (i *Instance) Close() {
	if i.state != nil {
		i.state.Close()
		i.state = nil
	}
}
