package client

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
)

// A pace mirrors the server's limits on a session's commands and messages. It has
// half the bursts, which leaves room for the network to bunch frames up.
type pace struct{ commands, messages bucket }

type bucket struct{ frames, bytes *rate.Limiter }

func newPace(l wire.Limits) *pace {
	return &pace{
		commands: bucket{
			rate.NewLimiter(rate.Limit(l.CommandsPerSecond), max(l.CommandBurst/2, 1)),
			rate.NewLimiter(rate.Limit(l.CommandBytesPerSecond), max(l.ByteBurst()/2, l.CommandBytes)),
		},
		messages: bucket{
			rate.NewLimiter(wire.MessagesPerSecond, wire.MessageBurstSeconds*wire.MessagesPerSecond/2),
			rate.NewLimiter(wire.MessageBytesPerSecond, wire.MessageBurstSeconds*wire.MessageBytesPerSecond/2),
		},
	}
}

// charge counts a frame, and with wait first waits until it is within the limit.
func (p *pace) charge(ctx context.Context, frame []byte, wait bool) error {
	b := p.commands
	if wire.TypeOf(frame) == wire.TypeMessage {
		b = p.messages
	}
	if !wait {
		b.frames.Allow()
		b.bytes.AllowN(time.Now(), len(frame))
		return nil
	}
	if err := b.frames.Wait(ctx); err != nil {
		return err
	}
	return b.bytes.WaitN(ctx, len(frame))
}
