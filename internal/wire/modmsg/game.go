package modmsg

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// Game is what modules need of a client.
type Game interface {
	// World returns the replica's world, which is the same for the client's whole life.
	World() *ecs.World
	Player() ecs.Entity
	// Sent reports whether the server has sent a field. In Lua, a field that was not sent reads as nil.
	Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool
	// Tick returns the tick that the replica shows.
	Maps() *space.Maps
	Tick() uint64
	TickRate() int
	// CommandBytes returns the server's limit on the size of a command.
	CommandBytes() int
	// SendCommand calls done later with the outcome, unless it fails at once.
	SendCommand(name string, params map[string]any, done func(error)) error
	// SetInput sets the input of the player's agent.
	SetInput(components.AgentInput) error
	// SendMessage sends a message to the server, reliably and in order.
	SendMessage(topic string, data any) error
}
