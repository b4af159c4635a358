package modscript

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Config connects a half to its host. The hooks are called only inside the half's
// own methods, and must not change the world.
type Config struct {
	Side  api.Side // Client or Server
	Name  string   // the module's, for the console
	Chunk *vm.Chunk
	// VM has the limits and Require; start from vm.ModuleConfig. Its Print is not used.
	VM vm.Config
	// Settings become the global Config. A colour is a map of r, g, b and a.
	Settings map[string]any

	// World must not change during a step.
	World  *ecs.World
	Player func() ecs.Entity
	// Sees reports whether the player sees a living entity. Nil means all.
	Sees func(ecs.Entity) bool
	// Reads reports whether the player may read a field of an entity that it sees. Nil means all.
	Reads func(ecs.Entity, *ecs.Component, *ecs.Field) bool
	// Asset returns the asset, or nil, that the player is told that an entity comes from. Nil means its own.
	Asset func(ecs.Entity) *ecs.Template
	// Visible lists the entities that the player sees, in order of id. Unless with is
	// nil, it may leave out those that lack that component, which makes queries cheaper:
	// they are charged by the list's length. The half neither changes nor keeps the
	// slice. Nil means a scan of the world with Sees, whose time is not charged for.
	Visible func(with *ecs.Component) []ecs.Entity
	// Clock is read once a step.
	Clock func() Clock

	// SendTable takes plain data for the other half. Its error is raised in the
	// script. Nil means that the module has no other half.
	SendTable func(data any) error
	// SendCommand sends a command as the player. Unless it fails, it calls done once,
	// at any time but never concurrently with the half. Either error is the script's reason.
	SendCommand func(name string, params map[string]any, done func(error)) error
	// CommandBytes returns the game's limit on the size of a command. Nil means the default.
	CommandBytes func() int
	// Controls gets what the script sets through AgentInput and Aim. Nil means new ones.
	Controls *Controls
	// Input returns what lies under the controls, for AgentInput's getters. Nil means
	// the component of the player's agent.
	Input func() components.AgentInput
	// Console gets finished lines, which are limited in rate and length. Nil drops them.
	Console func(line string)
	// Extend, unless nil, binds further classes before any script runs.
	Extend func(*Half)
}

// Clock is the time of one step.
type Clock struct {
	Tick     uint64
	Seconds  float64 // the room's; the server's timers go by it
	Delta    float64 // the seconds of this tick or frame; a client's timers add these up
	TickRate int
}
