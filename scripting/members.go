package scripting

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

// classes lists all that a game's scripts can call. Package ecsbind adds the members that need only a world.
// Building the list must not use the instance, because Definitions calls this method on an empty Instance.
func (i *Instance) classes() []api.Class {
	var storeMembers, entityMembers []api.Member
	var roomClasses []api.Class
	if r := i.room; r != nil {
		storeMembers, entityMembers, roomClasses = r.storeMembers(), r.entityMembers(), append([]api.Class{r.playersClass(), r.roomClass()}, r.outsideClasses()...)
		if i.client != nil {
			r.withoutRoom(storeMembers, entityMembers)
			for _, class := range roomClasses {
				r.withoutRoom(class.Members)
			}
		}
	}
	classes := []api.Class{i.worldClass(), i.world.StoreClass(storeMembers...), i.world.EntityClass(entityMembers...), i.commandsClass(), i.eventsClass()}
	return append(append(classes, roomClasses...), i.timeClass(), i.tiles.Class())
}

func (i *Instance) worldClass() api.Class {
	return i.world.WorldClass(slices.Concat([]api.Member{
		{Name: "Component", Signature: "(name: string, fields?: table<string, string|Field>, options?: ComponentOptions)", Run: i.declareComponent, Phase: api.Declaring,
			Doc: "Declares a component. One without fields is a tag."},
		{Name: "System", Signature: "(name: string, options: SystemOptions)", Run: i.declareSystem, Phase: api.Declaring,
			Doc: "Declares a rule that runs each tick. One in predicted.lua also runs on clients."},
		{Name: "OnStart", Signature: "(handler: fun())", Run: i.hook((*systems.Rules).OnStart), Phase: api.Declaring,
			Doc: "Runs once in a room's life, before tick 1."},
		{Name: "OnLoad", Signature: "(handler: fun())", Run: i.hook((*systems.Rules).OnLoad), Phase: api.Declaring,
			Doc: "Runs after OnStart, and whenever the scripts start afresh."},
	}, i.questions.Members(), i.tiles.WorldMembers())...)
}

func (i *Instance) commandsClass() api.Class {
	return api.Class{Name: "Commands", Doc: "Named requests with checked parameters.", Global: true, Members: []api.Member{
		{Name: "Define", Signature: "(name: string, options: CommandOptions)", Run: i.defineCommand, Phase: api.Declaring,
			Doc: "Declares a command. One in predicted.lua also runs at once on the client that sends it."},
		{Name: "Send", Signature: "(name: string, params?: table, options?: SendOptions)", Run: i.send,
			Doc: "Queues a command from the game."},
	}}
}

func (i *Instance) eventsClass() api.Class {
	onChange := func(name string, kind ecs.ChangeKind, values, doc string) api.Member {
		signature := "(component: string, handler: fun(entity: Entity, " + values + "), filter?: Filter)"
		return api.Member{Name: name, Signature: signature, Run: i.onChange(name, kind), Phase: api.Declaring, Doc: doc}
	}
	return api.Class{Name: "Events", Doc: "Reactions, which run after a tick's systems.", Global: true, Members: []api.Member{
		onChange("OnAdded", ecs.Added, "new: table", "Hears of each entity that has gained a component, by a spawn or an Add."),
		onChange("OnRemoved", ecs.Removed, "old: table", "Hears of each entity that has lost a component, by a despawn or a Remove."),
		onChange("OnChanged", ecs.Changed, "old: table, new: table", "Hears of each entity whose component has changed."),
		{Name: "OnTouch", Run: i.onTouch, Phase: api.Declaring,
			Signature: "(first: string, second: string, handler: fun(first: Entity, second: Entity))",
			Doc:       `Hears once a tick of each two colliders with these components that touch. "TileMap" means the map.`},
		{Name: "Watch", Run: i.watch, Phase: api.Declaring,
			Signature: "(reference: string, component: string, handler: fun(watcher: Entity, target: Entity, old: table, new: table?))",
			Doc:       `Hears when a component changes or goes on the target of a reference such as "Guard.ward".`},
		{Name: "On", Signature: "(name: string, handler: fun(data: any))", Run: i.onEvent, Phase: api.Declaring,
			Doc: "Hears what Emit announces."},
		{Name: "Emit", Signature: "(name: string, data?: any)", Run: i.emit,
			Doc: "Announces an event on the server."},
	}}
}

func (i *Instance) timeClass() api.Class {
	clock := func(read func(systems.Tick) float64) lua.LGFunction {
		return func(L *lua.LState) int { return api.Result(L, lua.LNumber(read(i.sim.Now()))) }
	}
	return api.Class{Name: "Time", Doc: "The room's clock.", Global: true, Members: []api.Member{
		{Name: "Tick", Signature: "integer", Run: clock(func(t systems.Tick) float64 { return float64(t.Number) }),
			Doc: "The running tick. The first is 1."},
		{Name: "Seconds", Signature: "number", Run: clock(func(t systems.Tick) float64 { return t.Seconds }),
			Doc: "How long the room has run."},
		{Name: "Delta", Signature: "number", Run: clock(func(t systems.Tick) float64 { return t.Delta64 }),
			Doc: "The seconds of one tick, or of a system's whole interval."},
		{Name: "Unix", Signature: "number", Run: clock(func(t systems.Tick) float64 { return t.Unix }),
			Doc: "The wall clock, in seconds."},
	}}
}
