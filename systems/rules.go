package systems

import "github.com/tickwire/tickwire/ecs"

// Rules is a set of systems, commands and handlers. The zero value is empty. A
// Room has one of its own. What is added to a running room counts from its next tick.
type Rules struct {
	world         *ecs.World // of the room whose own rules these are, or nil
	revision      int
	systems       []*scheduled
	commands      []*definedCommand
	keepPositions bool
	handlers
}

type handler[F any] struct {
	*guard
	run F
}

type playerHandler = handler[func(player ecs.Entity) error]

type handlers struct {
	onStart, onLoad                    []handler[func() error]
	onJoin                             []handler[func(player ecs.Entity, options any) error]
	onDisconnect, onReconnect, onLeave []playerHandler
	onEvent                            []eventHandler
	onChange                           []changeHandler
}

func (h *handlers) include(other *handlers) {
	h.onStart = append(h.onStart, other.onStart...)
	h.onLoad = append(h.onLoad, other.onLoad...)
	h.onJoin = append(h.onJoin, other.onJoin...)
	h.onDisconnect = append(h.onDisconnect, other.onDisconnect...)
	h.onReconnect = append(h.onReconnect, other.onReconnect...)
	h.onLeave = append(h.onLeave, other.onLeave...)
	h.onEvent = append(h.onEvent, other.onEvent...)
	h.onChange = append(h.onChange, other.onChange...)
}

// areScripts reports whether the rules are those of SetScripts.
func (r *Rules) areScripts() bool { return r.world == nil }

func declare[F any](r *Rules, list *[]handler[F], g guard, run F) {
	r.mustBeThawed("add a rule")
	g.reportsWrites = r.areScripts()
	*list = append(*list, handler[F]{&g, run})
	r.revision++
}

// OnStart runs once in a room's life, before tick 1.
func (r *Rules) OnStart(run func() error) { declare(r, &r.onStart, guard{name: "OnStart"}, run) }

// OnLoad runs after OnStart, and after each reload or restore. It is the place to build what is kept outside components.
func (r *Rules) OnLoad(run func() error) { declare(r, &r.onLoad, guard{name: "OnLoad"}, run) }

// OnJoin runs for a new player before anything is sent to it. The options are
// the client's, and may be any plain data. An error turns the player away, so
// that no client can get past a check by making it fail.
//
// When a kept player returns after a Kick, the handler gets a copy of that player, which
// is then removed with the objects that it owns.
func (r *Rules) OnJoin(run func(player ecs.Entity, options any) error) {
	declare(r, &r.onJoin, guard{name: "OnJoin", refusable: true, tireless: true}, run)
}

// OnDisconnect runs when a player's connection is lost.
func (r *Rules) OnDisconnect(run func(player ecs.Entity) error) {
	declare(r, &r.onDisconnect, guard{name: "OnDisconnect"}, run)
}

// OnReconnect runs when a disconnected or kept player is back. A Refusal turns it away: a
// disconnected player leaves, and a kept one stays away. Any other error is only logged.
func (r *Rules) OnReconnect(run func(player ecs.Entity) error) {
	declare(r, &r.onReconnect, guard{name: "OnReconnect", refusable: true, tireless: true}, run)
}

// OnLeave runs when a player leaves. Then the player and its objects despawn,
// unless the room keeps it.
func (r *Rules) OnLeave(run func(player ecs.Entity) error) {
	declare(r, &r.onLeave, guard{name: "OnLeave"}, run)
}

// KeepPositions makes Room.AppendNear answer from the positions at the beginning of
// the running system, at the cost of copying them before each one. Only then does it
// work in a frozen world.
func (r *Rules) KeepPositions() {
	r.mustBeThawed("add a rule")
	r.keepPositions = true
	r.revision++
}
