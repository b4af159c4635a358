package scripting

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

// classes is all that a game's scripts can call. Package face adds the members
// that need only a world. The table must not use the instance while it is built:
// Definitions has an empty one.
func (i *Instance) classes() []api.Class {
	return []api.Class{
		i.worldClass(), i.storeClass(), i.entityClass(), i.commandsClass(),
		i.eventsClass(), i.playersClass(), i.roomClass(), i.timeClass(),
	}
}

func (i *Instance) worldClass() api.Class {
	return i.face.WorldClass([]api.Member{
		{Name: "Component", Signature: "(name: string, fields?: table<string, string|Field>)", Run: i.declareComponent, Phase: api.Declaring,
			Doc: "Declares a component. One without fields is a tag."},
		{Name: "System", Signature: "(name: string, options: SystemOptions)", Run: i.declareSystem, Phase: api.Declaring,
			Doc: "Declares a rule that runs each tick."},
		{Name: "OnStart", Signature: "(handler: fun())", Run: i.hook((*systems.Rules).OnStart), Phase: api.Declaring,
			Doc: "Runs once in a room's life, before tick 1."},
		{Name: "OnLoad", Signature: "(handler: fun())", Run: i.hook((*systems.Rules).OnLoad), Phase: api.Declaring,
			Doc: "Runs after OnStart, and whenever the scripts start afresh."},
		{Name: "Near", Signature: "(position: table|Vector2|Vector3|Entity, radius: number): Entity[]", Run: i.near,
			Doc: "The entities within a radius, nearest first, by their positions at the running rule's first call or their later spawn."},
	}...)
}

func (i *Instance) storeClass() api.Class {
	return i.face.StoreClass([]api.Member{
		{Name: "Hide", Signature: "(player: Entity)", Run: i.hiding((*systems.Room).Hide),
			Doc: "Keeps the store's objects from a player."},
		{Name: "Show", Signature: "(player: Entity)", Run: i.hiding((*systems.Room).Show),
			Doc: "Undoes Hide."},
	}...)
}

func (i *Instance) entityClass() api.Class {
	return i.face.EntityClass([]api.Member{
		{Name: "Notify", Signature: "(name: string, data?: any)", Run: i.notifyAbout,
			Doc: "Sends an event to the clients that see this entity."},
		{Name: "Owned", Signature: "(...: string): fun(): Entity, ...", Run: i.owned,
			Doc: "A query over this player's objects, without a scan."},
	}...)
}

func (i *Instance) commandsClass() api.Class {
	return api.Class{Name: "Commands", Doc: "Named requests with checked parameters.", Global: true, Members: []api.Member{
		{Name: "Define", Signature: "(name: string, options: CommandOptions)", Run: i.defineCommand, Phase: api.Declaring,
			Doc: "Declares a command."},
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
		{Name: "Watch", Run: i.watch, Phase: api.Declaring,
			Signature: "(reference: string, component: string, handler: fun(watcher: Entity, target: Entity, old: table, new: table?))",
			Doc:       `Hears when a component changes or goes on the target of a reference such as "Guard.ward".`},
		{Name: "On", Signature: "(name: string, handler: fun(data: any))", Run: i.onEvent, Phase: api.Declaring,
			Doc: "Hears what Emit announces."},
		{Name: "Emit", Signature: "(name: string, data?: any)", Run: i.emit,
			Doc: "Announces an event on the server."},
	}}
}

func (i *Instance) playersClass() api.Class {
	const handler = "(handler: fun(player: Entity))"
	return api.Class{Name: "Players", Doc: "The room's players.", Global: true, Members: []api.Member{
		{Name: "OnJoin", Signature: "(handler: fun(player: Entity, options: table): boolean?, string?)", Run: i.onJoin, Phase: api.Declaring,
			Doc: "Runs for a new player, and for a kept one that was kicked. Return false and a reason to turn it away."},
		{Name: "OnDisconnect", Signature: handler, Run: i.onPlayer((*systems.Rules).OnDisconnect), Phase: api.Declaring,
			Doc: "Runs when a player's connection is lost."},
		{Name: "OnReconnect", Signature: "(handler: fun(player: Entity): boolean?, string?)", Run: i.onReconnect, Phase: api.Declaring,
			Doc: "Runs when a disconnected or kept player is back. Return false and a reason to turn it away."},
		{Name: "OnLeave", Signature: handler, Run: i.onPlayer((*systems.Rules).OnLeave), Phase: api.Declaring,
			Doc: "Runs when a player leaves, before it and its objects despawn."},
		{Name: "GetAll", Signature: "(): Entity[]", Run: i.allPlayers,
			Doc: "The players in order of joining, connected or not."},
		{Name: "Kick", Signature: "(player: Entity, reason?: string)", Run: i.kick,
			Doc: "Makes a player leave at the end of this tick."},
		{Name: "Notify", Signature: "(name: string, data?: any)", Run: i.notifyAll,
			Doc: "Sends an event to every client."},
		{Name: "NotifyOne", Signature: "(player: Entity, name: string, data?: any)", Run: i.notifyOne,
			Doc: "Sends an event to one player's client."},
	}}
}

func (i *Instance) roomClass() api.Class {
	return api.Class{Name: "Room", Doc: "The room that the scripts run in.", Global: true, Members: []api.Member{
		{Name: "Name", Signature: "string", Run: i.roomName,
			Doc: "The room's name in join URLs."},
		{Name: "SetOpen", Signature: "(open: boolean)", Run: i.setOpen,
			Doc: "Says whether the room takes players who have no seat."},
		{Name: "SetListed", Signature: "(listed: boolean)", Run: i.setListed,
			Doc: "Says whether strangers may find the room, at /rooms and by asking for any room."},
		{Name: "Close", Signature: "(reason?: string)", Run: i.closeRoom,
			Doc: "Ends the room after this tick."},
	}}
}

func (i *Instance) timeClass() api.Class {
	return api.Class{Name: "Time", Doc: "The room's clock.", Global: true, Members: []api.Member{
		{Name: "Tick", Signature: "integer", Run: i.clock(func(t systems.Tick) float64 { return float64(t.Number) }),
			Doc: "The running tick. The first is 1."},
		{Name: "Seconds", Signature: "number", Run: i.clock(func(t systems.Tick) float64 { return t.Seconds }),
			Doc: "How long the room has run."},
		{Name: "Delta", Signature: "number", Run: i.clock(func(t systems.Tick) float64 { return t.Delta64 }),
			Doc: "The seconds of one tick, or of a system's whole interval."},
		{Name: "Unix", Signature: "number", Run: i.clock(func(t systems.Tick) float64 { return t.Unix }),
			Doc: "The wall clock, in seconds."},
	}}
}
