package gold

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickwire/tickwire/client"
)

// namedRooms are the rooms that last. The caves come and go.
var namedRooms = []string{"main", "east", "west"}

// A bot is a guest that plays at random.
type bot struct {
	name    string
	economy *Economy
	random  *rand.Rand
	line    line
}

func (b *bot) join(ctx context.Context, room string) (*client.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	url := b.line.servers.pick("")
	url.Room = room
	return client.Join(ctx, b.line.dial, url.String(), client.Config{
		Name: b.name, GuestSecret: "the lasting secret of " + b.name, Logger: slog.New(slog.DiscardHandler),
		OnMove: func(client.Move) { b.economy.moves.Add(1) },
	})
}

// play joins again and again until ctx ends. A join may fail at any time, since servers are being killed.
func (b *bot) play(ctx context.Context) {
	for ctx.Err() == nil {
		c, err := b.join(ctx, b.anyRoom())
		if err != nil {
			time.Sleep(50 * time.Millisecond)
			continue
		}
		for b.random.IntN(60) > 0 && c.Next(ctx) == nil {
			b.act(c)
		}
		// A bot that vanishes keeps its seat, so that its next join has to take the account over.
		if b.random.IntN(2) == 0 || ctx.Err() != nil {
			b.line.cut()
		}
		c.Close()
	}
}

// act sends one tick's commands. Their outcomes do not matter, since the books must balance whatever they are.
func (b *bot) act(c *client.Client) {
	_ = c.Send("take", map[string]any{"amount": b.random.IntN(2000) - 800}, nil)
	if b.random.IntN(2) == 0 {
		_ = c.Send("pay", map[string]any{"amount": 1 + b.random.IntN(100)}, nil)
	}
	switch roll := b.random.IntN(16); {
	case roll == 0 && !isCave(c.Room()):
		_ = c.Send("explore", nil, nil)
	case roll <= 1:
		_ = c.Send("go", map[string]any{"to": b.anyRoom()}, nil)
	}
}

func (b *bot) anyRoom() string { return namedRooms[b.random.IntN(len(namedRooms))] }

func isCave(room string) bool { return !slices.Contains(namedRooms, room) }
