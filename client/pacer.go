package client

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
)

// A pacer mirrors the server's rate limits on a session's commands and messages. It allows half the
// server's bursts, which leaves room for the network to bunch frames up.
type pacer struct{ commands, messages ratelimit.Bucket }

func newPacer(l wire.Limits) *pacer {
	return &pacer{
		commands: ratelimit.Bucket{
			Count: rate.NewLimiter(rate.Limit(l.CommandsPerSecond), max(l.CommandBurst/2, 1)),
			Bytes: rate.NewLimiter(rate.Limit(l.CommandBytesPerSecond), max(l.ByteBurst()/2, l.CommandBytes)),
		},
		messages: ratelimit.NewBucket(wire.MessagesPerSecond, wire.MessageBytesPerSecond, wire.MessageBurstSeconds/2),
	}
}

// charge counts a frame against the limit. If wait is true, charge first waits until the frame is
// within the limit.
func (p *pacer) charge(ctx context.Context, frame []byte, wait bool) error {
	if wire.TypeOf(frame) == wire.TypeInput {
		return nil
	}
	b := p.commands
	if wire.TypeOf(frame) == wire.TypeMessage {
		b = p.messages
	}
	if !wait {
		b.Count.Allow()
		b.Bytes.AllowN(time.Now(), len(frame))
		return nil
	}
	if err := b.Count.Wait(ctx); err != nil {
		return err
	}
	return b.Bytes.WaitN(ctx, len(frame))
}
