package modscript

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
)

// Classes describes what both halves share, with a side on every member, for
// references and editors. The members cannot be run.
func Classes() []api.Class {
	edits := []string{"Spawn", "Clear", "Add", "Remove", "Despawn"} // bound only to say that the world is read-only
	classes := new(Half).classes()
	for i, class := range classes {
		classes[i].Members = slices.DeleteFunc(class.Members, func(m api.Member) bool { return slices.Contains(edits, m.Name) })
	}
	return append(classes, api.Class{Name: "Config", Doc: "The module's settings, by their keys in config.json.", Global: true,
		Members: []api.Member{{Name: "[string]", Signature: "any"}}})
}

// OptionClasses describes the tables of options that [Classes] mentions.
func OptionClasses() []api.Class { return []api.Class{sendOptions, filterOptions} }

var (
	sendOptions = api.Class{Name: "SendOptions", Doc: "How a command is sent.", Members: []api.Member{
		{Name: "onResult", Signature: "fun(ok: boolean, reason: string?)", Doc: "Hears whether the command ran."},
	}}
	filterOptions = api.Class{Name: "Filter", Doc: "Narrows the entities that a handler hears of.", Side: api.Client, Members: ecsbind.FilterMembers}
)

// classes must not use the half while it is built: Classes has an empty one.
func (h *Half) classes() []api.Class {
	return slices.Concat([]api.Class{
		h.networkClass(), h.schedulerClass(), subscriptionClass(), h.commandsClass(), h.timeClass(), h.cpuClass(),
		h.worldClass(), h.face.StoreClass(), h.face.EntityClass(), h.playersClass(), h.eventsClass(),
		h.agentsClass(), h.agentClass(), h.inputClass(), buttonClass(),
	}, h.agentPartClasses())
}

func (h *Half) networkClass() api.Class {
	return api.Class{Name: "Network", Doc: "Messages between the module's two halves, ordered and reliable.", Global: true, Members: []api.Member{
		{Name: "SendTable", Signature: "(data: table): boolean", Run: h.sendTable,
			Doc: "Sends a table, without its functions and objects. At most 8 tables and 16 KiB in one tick or frame."},
		{Name: "OnTableReceived", Signature: "(receiver: fun(data: table)): Subscription", Run: h.onTableReceived,
			Doc: "Adds a receiver. Tables wait until there is one."},
	}}
}

func (h *Half) schedulerClass() api.Class {
	const each, timed = "(callback: fun()): Subscription", "(seconds: number, callback: fun()): Subscription"
	return api.Class{Name: "Scheduler", Doc: "Runs functions later.", Global: true, Members: []api.Member{
		{Name: "OnFrame", Signature: each, Run: h.onStep, Side: api.Client, Doc: "Runs a function in every frame."},
		{Name: "OnTick", Signature: each, Run: h.onStep, Side: api.Server, Doc: "Runs a function in every tick, before the game's systems."},
		{Name: "OnInterval", Signature: timed, Run: h.timer(false), Doc: "Runs a function again and again, at most once in a tick or frame."},
		{Name: "Schedule", Signature: timed, Run: h.timer(true), Doc: "Runs a function once, after a delay."},
	}}
}

func subscriptionClass() api.Class {
	return api.Class{Name: "Subscription", Doc: "A callback that can be canceled.", Members: []api.Member{
		{Name: "Cancel", Signature: "()", Run: cancel, Doc: "Stops further calls. It also works inside the callback."},
	}}
}

func (h *Half) commandsClass() api.Class {
	return api.Class{Name: "Commands", Doc: "Requests to the game.", Global: true, Members: []api.Member{
		{Name: "Send", Signature: "(name: string, params?: table, options?: SendOptions)", Run: h.sendCommand,
			Doc: "Sends a command as the player. Without onResult, a refusal is printed."},
	}}
}

func (h *Half) timeClass() api.Class {
	return api.Class{Name: "Time", Doc: "The room's clock.", Global: true, Members: []api.Member{
		{Name: "Seconds", Signature: "number", Run: h.time(func(c Clock) float64 { return c.Seconds }), Doc: "How long the room has run."},
		{Name: "Tick", Signature: "integer", Run: h.time(func(c Clock) float64 { return float64(c.Tick) }), Doc: "The room's tick."},
		{Name: "Delta", Signature: "number", Run: h.time(func(c Clock) float64 { return c.Delta }), Doc: "The seconds of this tick or frame."},
		{Name: "SecondsToTick", Signature: "(seconds: number): integer", Run: h.secondsToTick, Doc: "The nearest number of ticks."},
		{Name: "TickToSeconds", Signature: "(ticks: number): number", Run: h.tickToSeconds, Doc: "How long so many ticks take."},
	}}
}

func (h *Half) cpuClass() api.Class {
	return api.Class{Name: "CpuLimit", Doc: "The budget of this tick or frame. Past it, the script is suspended.", Global: true, Members: []api.Member{
		{Name: "CpuCycleLimit", Signature: "integer", Run: h.cycleLimit, Doc: "The instructions that the script may run."},
		{Name: "RemainingCpuCycles", Signature: "integer", Run: h.remainingCycles, Doc: "The instructions that are left."},
		{Name: "RemainingCpuTime", Signature: "number", Run: h.remainingTime, Doc: "The part of the budget that is left, from 0 to 1."},
	}}
}

func (h *Half) worldClass() api.Class {
	class := h.face.WorldClass(api.Member{
		Name: "Near", Signature: "(position: table|Vector2|Vector3|Entity, radius: number): Entity[]", Run: h.near,
		Doc: "The entities within a radius, nearest first.",
	})
	class.Doc = "The objects that the player sees, in order of id. They are read-only."
	return class
}

func (h *Half) playersClass() api.Class {
	return api.Class{Name: "Players", Doc: "The room's players.", Global: true, Members: []api.Member{
		{Name: "GetLocal", Signature: "(): Entity", Run: h.localPlayer, Doc: "The player whose module this is."},
		{Name: "GetAll", Signature: "(): Entity[]", Run: h.allPlayers, Doc: "The players that this one sees, in order of id."},
	}}
}

func (h *Half) eventsClass() api.Class {
	onChange := func(name string, kind ecs.ChangeKind, values, doc string) api.Member {
		return api.Member{Name: name, Run: h.onChange(name, kind), Side: api.Client, Doc: doc,
			Signature: "(component: string, handler: fun(entity: Entity, " + values + "), filter?: Filter): Subscription"}
	}
	return api.Class{Name: "Events", Doc: "What happens in the game.", Global: true, Members: []api.Member{
		{Name: "On", Signature: "(name: string, handler: fun(data: any, entity: Entity?)): Subscription", Run: h.onEvent,
			Doc: "Hears what the game notifies this player of, and the entity that it is about."},
		onChange("OnAdded", ecs.Added, "new: table", "Hears of each entity that has a component now, and of each that gains it or comes into view."),
		onChange("OnChanged", ecs.Changed, "old: table, new: table", "Hears of each entity whose component has changed since the last frame."),
		onChange("OnRemoved", ecs.Removed, "old: table", "Hears of each entity that loses a component or leaves the view."),
	}}
}
