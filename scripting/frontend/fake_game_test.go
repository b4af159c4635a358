package frontend_test

import (
	"errors"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/space"
)

// game is a real world, and the wire to a server that a test plays by hand.
type game struct {
	world    *ecs.World
	player   ecs.Entity
	sent     []modmsg.Message
	commands []string
	jammed   bool
}

func newGame() *game {
	g := &game{world: ecs.NewWorld(ecs.Config{})}
	components.Register(g.world)
	g.player, _ = g.world.Spawn(nil, components.Player{Name: "one"}, components.Position{X: 3, Y: 4, Z: 5})
	return g
}

func (g *game) World() *ecs.World                                      { return g.world }
func (g *game) Maps() *space.Maps                                      { return space.NewMaps(g.world) }
func (g *game) Player() ecs.Entity                                     { return g.player }
func (g *game) Sent(_ ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return f.Name != "identity" }
func (g *game) Tick() uint64                                           { return 60 }
func (g *game) CommandBytes() int                                      { return 32 << 10 }
func (g *game) TickRate() int                                          { return 30 }

func (g *game) SendCommand(name string, _ map[string]any, done func(error)) error {
	g.commands = append(g.commands, name)
	done(errors.New("no " + name))
	return nil
}

func (g *game) SetInput(in components.AgentInput) error {
	return g.SendMessage(modmsg.Encode(modmsg.Input{
		MoveX: float64(in.MoveX), MoveY: float64(in.MoveY), Pitch: float64(in.Pitch), Yaw: float64(in.Yaw),
		Buttons: uint32(in.Buttons), Pressed: uint32(in.Pressed),
	}))
}

func (g *game) SendMessage(topic string, data any) error {
	if g.jammed {
		return errors.New("jammed")
	}
	m, err := modmsg.ParseUp(topic, data)
	g.sent = append(g.sent, m)
	return err
}
