package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// newWaitingQuota returns the limit on the bytes of the game's commands, events and
// notifications. Players' commands have limits of their own, and are never held back by it.
func newWaitingQuota(r *Room) ecs.Quota {
	return ecs.Quota{
		Limit: int64(r.config.MaxWaitingMiB) << 20,
		What:  "the commands, events and notifications that are waiting", Setting: "limits.waitingMiB",
		Measure: func() (bytes, steps int64) {
			for _, queue := range [][]queued{r.commands.waiting, r.commands.delayed} {
				for i := range queue {
					if q := &queue[i]; q.player == ecs.None {
						bytes += waitingBytes(q.Name, q.Params)
					}
				}
			}
			for _, e := range r.events.waiting {
				bytes += waitingBytes(e.name, e.data)
			}
			for _, l := range r.letters {
				bytes += waitingBytes(l.Name, l.Data)
			}
			// Long strings take fewer steps than this, which only makes measuring rarer.
			const usualValueBytes = 64
			return bytes, bytes / usualValueBytes
		},
	}
}

func waitingBytes(name string, data any) int64 { return int64(len(name)) + payload.Size(data) }
