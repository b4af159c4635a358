package systems

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

type queuedCommand struct {
	Request
	player     ecs.Entity  // None if the game has sent the command
	due, order uint64      // for a delayed command, its tick and its place among those of that tick
	isReply    bool        // it answers a call of a service, so it runs whatever its parameters are
	done       func(error) // for an operator's command, gets the outcome
}

func (q queuedCommand) sender() Sender {
	switch {
	case q.player == ecs.None:
		return FromServer
	case q.Reflex:
		return FromReflex
	}
	return FromPlayer
}

// A commandQueue holds the commands that wait to run, first in, first out.
type commandQueue struct {
	waiting, running []queuedCommand
	delayed          delayedCommands
	delays           uint64 // how many commands have ever been delayed
}

// delayedCommands is a heap with the soonest command first.
type delayedCommands []queuedCommand

func (d delayedCommands) Len() int      { return len(d) }
func (d delayedCommands) Swap(i, j int) { d[i], d[j] = d[j], d[i] }
func (d delayedCommands) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(d[i].due, d[j].due), cmp.Compare(d[i].order, d[j].order)) < 0
}
func (d *delayedCommands) Push(q any) { *d = append(*d, q.(queuedCommand)) }
func (d *delayedCommands) Pop() any {
	last := len(*d) - 1
	q := (*d)[last]
	(*d)[last], *d = queuedCommand{}, (*d)[:last]
	return q
}

func (q *commandQueue) len() int { return len(q.waiting) + len(q.delayed) }

// undoDelay takes back the latest delayed command. It reverses the swaps of heap.Push,
// because a save holds the heap in its exact order.
func (q *commandQueue) undoDelay() {
	carried := q.delayed.Pop().(queuedCommand)
	for i := len(q.delayed); carried.order != q.delays; {
		i = (i - 1) / 2
		carried, q.delayed[i] = q.delayed[i], carried
	}
	q.delays--
}

// promote queues the delayed commands whose tick has come.
func (q *commandQueue) promote(tick uint64) {
	for len(q.delayed) > 0 && q.delayed[0].due <= tick {
		q.waiting = append(q.waiting, heap.Pop(&q.delayed).(queuedCommand))
	}
}

func (s *Simulation) checkQueueSpace() error {
	if limit := s.config.MaxWaitingCommands; s.commands.len() >= limit {
		return queueFull(limit)
	}
	return nil
}

// ErrQueueFull is the cause when a command is refused because Config.MaxWaitingCommands are waiting.
var ErrQueueFull = errors.New("too many commands are waiting")

func queueFull(limit int) error { return fmt.Errorf("%w: the limit is %d", ErrQueueFull, limit) }

// measureQueues counts the bytes of the game's commands, events and notifications. The commands
// of players do not count, because they have limits of their own.
func (s *Simulation) measureQueues() (bytes, steps int64) {
	bytes = s.extension.notificationBytes()
	for _, queue := range [][]queuedCommand{s.commands.waiting, s.commands.delayed} {
		for i := range queue {
			if q := &queue[i]; q.player == ecs.None {
				bytes += queuedBytes(q.Name, q.Params)
			}
		}
	}
	for _, e := range s.events.waiting {
		bytes += queuedBytes(e.name, e.data)
	}
	// The steps of this measurement are estimated from the bytes. The estimate is too high for long strings,
	// which only makes the quota measure less often.
	const usualValueBytes = 64
	return bytes, bytes / usualValueBytes
}

func queuedBytes(name string, data any) int64 { return int64(len(name)) + payload.Size(data) }

// copyPayload returns a copy of the data of a notification, and charges it to the queues' quota.
func (s *Simulation) copyPayload(name string, data any) (any, error) {
	data, err := payload.Copy(data)
	if err != nil {
		return nil, err
	}
	return data, s.queueQuota.Take(queuedBytes(name, data))
}
