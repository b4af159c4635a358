package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
)

// Rules is a set of systems, commands and handlers. The zero value is empty. Each
// Simulation has its own set. A rule that is added after the start counts from the next tick.
type Rules struct {
	owner         *ecs.World // the world of the simulation whose Go rules these are; nil for the rules of scripts
	revision      int        // counts the additions
	systems       []*scheduledSystem
	definitions   []*definedCommand
	keepPositions bool
	predicting    bool // the rules that are added now are predicted
	needs         ruleset.Needs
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
	onTouch                            []touchHandler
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
	h.onTouch = append(h.onTouch, other.onTouch...)
}

// newRule notes that a rule is being added, and returns the rule's guard.
func (r *Rules) newRule(g guard) *guard {
	mustNotBeFrozen(r.owner, "add a rule")
	r.revision++
	g.reportsWrites = r.owner == nil // Scripts report their writes, and Go code does not.
	return &g
}

func declare[F any](r *Rules, list *[]handler[F], g guard, run F) {
	*list = append(*list, handler[F]{r.newRule(g), run})
}

// OnStart runs once in a room's life, before tick 1.
func (r *Rules) OnStart(run func() error) { declare(r, &r.onStart, guard{name: "OnStart"}, run) }

// OnLoad runs after OnStart, and after each reload or restore. Use it to build state that is kept outside components.
func (r *Rules) OnLoad(run func() error) { declare(r, &r.onLoad, guard{name: "OnLoad"}, run) }

// OnJoin runs for a new player before anything is sent to it. The options are
// the client's, and may be any values that Emit takes. An error turns the player away, so
// that no client can get past a check by making it fail.
//
// When a kept player returns after a Kick, the handler gets a copy of that player, which
// is then removed with the objects that it owns.
func (r *Rules) OnJoin(run func(player ecs.Entity, options any) error) {
	declare(r, &r.onJoin, guard{name: "OnJoin", canRefuse: true}, run)
}

// OnDisconnect runs when a player's connection is lost.
func (r *Rules) OnDisconnect(run func(player ecs.Entity) error) {
	declare(r, &r.onDisconnect, guard{name: "OnDisconnect"}, run)
}

// OnReconnect runs when a disconnected or kept player is back. A Refusal turns it away: a
// disconnected player leaves, and a kept player stays away. Any other error is only logged.
func (r *Rules) OnReconnect(run func(player ecs.Entity) error) {
	declare(r, &r.onReconnect, guard{name: "OnReconnect", canRefuse: true}, run)
}

// OnLeave runs when a player leaves. Then the player and its objects despawn,
// unless the room keeps the player.
func (r *Rules) OnLeave(run func(player ecs.Entity) error) {
	declare(r, &r.onLeave, guard{name: "OnLeave"}, run)
}

// KeepPositions makes AppendNear, Nearest and Raycast answer from the positions and colliders at the beginning of
// the running system, at the cost of copying them before each system. Only then do they work in a frozen world.
func (r *Rules) KeepPositions() {
	mustNotBeFrozen(r.owner, "add a rule")
	r.keepPositions = true
	r.revision++
}
