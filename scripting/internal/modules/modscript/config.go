package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

// Config connects a script to the client or the room that runs it. The hooks are called
// only on the goroutine that uses the script, and must not change the world.
type Config struct {
	Side  api.Side // Client or Server
	Name  string   // the module's name, which begins each console line
	Chunk *vm.Chunk
	// VM holds the sandbox's limits and its Require; start from vm.ModuleConfig. Its Print is ignored.
	VM vm.Config
	// Settings holds the values of the Lua global Config. A colour is a map of r, g, b and a.
	Settings map[string]any
	// Prepare, unless nil, runs just before the script's top level, and its work counts against the script's budget.
	Prepare func(*lua.LState)

	// World must not change while Script.Step or Script.Load runs.
	World  *ecs.World
	Player func() ecs.Entity
	Plane  space.Plane
	// Maps returns the Maps of World. If the hook is nil, there is no map.
	Maps func() *space.Maps
	// Sees reports whether the player sees a living entity. If it is nil, the player sees all.
	Sees func(ecs.Entity) bool
	// Reads reports whether the player may read a field of a visible entity.
	Reads func(ecs.Entity, *ecs.Component, *ecs.Field) bool
	// Asset returns the asset that the player is told an entity was spawned from, or nil.
	// If the hook is nil, the player is told the entity's real asset.
	Asset func(ecs.Entity) *ecs.Template
	// Visible lists the entities that the player sees, in order of id. It may leave out those that lack the
	// component passed as with. That makes queries cheaper, because a script is charged by the list's length.
	// The script neither changes nor keeps the slice. If the hook is nil, the world is scanned with Sees, and
	// the script is not charged for the scan.
	Visible func(with *ecs.Component) []ecs.Entity
	// Clock is read once in each step.
	Clock func() Clock

	// SendTable sends data to the module's other script. Its error is raised in Lua.
	// It is nil if the module has no other script.
	SendTable func(data any) error
	// SendCommand sends a command as the player. Unless it returns an error, it calls done once with the result,
	// at any time but never concurrently with the script. The script gets the returned error, or the error
	// passed to done, as the reason why the command was refused.
	SendCommand func(name string, params map[string]any, done func(error)) error
	// CommandBytes returns the game's limit on the size of a command.
	CommandBytes func() int
	// Input returns the input that the script's [Controls] override.
	Input func() components.AgentInput
	// Console receives formatted lines, which are limited in rate and length.
	Console func(line string)
}
