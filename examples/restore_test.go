package examples_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// A crowd joins, plays and leaves by the tick's number, and keeps what it has last heard.
type crowd struct {
	room  *tickwire.Room
	heard string
}

func newCrowd(t *testing.T, game *tickwire.Game, config tickwire.RoomConfig) *crowd {
	room, err := game.NewRoom(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Release)
	c := &crowd{room: room}
	room.Attach(c)
	return c
}

// Intake both turns and steers. Each game ignores or refuses what is meant for the other.
func (c *crowd) Intake() {
	tick := c.room.Now().Number
	random := rand.New(rand.NewPCG(1, tick))
	if tick%20 == 1 {
		_, _ = c.room.Join(systems.Applicant{Name: fmt.Sprint("player", tick)})
	}
	players := c.room.Players()
	player := players[random.IntN(len(players))]
	direction := []string{"up", "down", "left", "right"}[random.IntN(4)]
	c.room.Submit(player, systems.Request{Name: "turn", Params: ecs.Fields{"direction": direction}})
	_ = c.room.SetInput(player, components.AgentInput{MoveX: random.Float32() - 0.5, MoveY: random.Float32() - 0.5, Yaw: random.Float32() * 360, Buttons: fire, Pressed: jump})
	switch tick % 100 {
	case 50:
		c.room.Disconnect(player)
	case 99:
		c.room.Leave(player)
	}
}

func (c *crowd) Observe() {
	c.heard = fmt.Sprint(c.room.Results(), c.room.Departures())
	for _, player := range c.room.Players() {
		for _, n := range c.room.Notifications(player) {
			c.heard += fmt.Sprint(player, *n)
		}
	}
}

func (c *crowd) tick(t *testing.T) (outcome string) {
	if err := c.room.Tick(); err != nil {
		t.Fatal(err)
	}
	outcome = c.heard
	for _, component := range c.room.World().Components() {
		outcome += fmt.Sprintf(" %s:%x", component.Name(), c.room.World().Checksum(component))
	}
	return outcome
}

func TestGamesRestoredEverySevenTicksRunAsIfTheyNeverStopped(t *testing.T) {
	for _, folder := range []string{"snake", "arena", "platformer"} {
		t.Run(folder, func(t *testing.T) {
			game, err := tickwire.Load(folder)
			if err != nil {
				t.Fatal(err)
			}
			steady, restored := newCrowd(t, game, tickwire.RoomConfig{Seed: 1}), newCrowd(t, game, tickwire.RoomConfig{Seed: 1})
			for tick := range 700 {
				if tick%7 == 0 {
					restored = newCrowd(t, game, tickwire.RoomConfig{State: restored.room.AppendState(nil)})
				}
				if got, want := restored.tick(t), steady.tick(t); got != want {
					t.Fatalf("tick %d:\n got %s\nwant %s", tick+1, got, want)
				}
			}
		})
	}
}
