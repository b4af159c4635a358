package systems

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tickwire/tickwire/ecs"
)

// ErrRoomEnded is the cause when Send comes too late, because the room will run no further command.
var ErrRoomEnded = errors.New("the room has ended")

// Inbox holds the commands that code outside the tick and the rules passes to Send, on any goroutine. The
// commands move to the command queue between two ticks, and are added to the recording at that point.
type Inbox struct {
	mutex    sync.Mutex
	commands map[string]*definedCommand // the definitions, which are nil before the start; the map never changes
	space    int                        // how many more commands the queue could take at the last update
	full     bool                       // the queues were past their limit on bytes at the last update
	sent     []sentCommand
	bytes    int64 // the size of sent
	closed   bool

	discards bool // set for a replay, which takes these commands from its recording instead
}

// Close makes later calls of Send from outside the rules fail with ErrRoomEnded, as Release does. Call it before
// a room's last AppendState. It reports whether the inbox holds commands, which no earlier saved state includes.
func (b *Inbox) Close() (hasNew bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.closed = true
	return len(b.sent) > 0
}

func (b *Inbox) put(c sentCommand, limit int, quota *ecs.Quota) error {
	b.mutex.Lock()
	commands := b.commands
	b.mutex.Unlock()
	if err := c.check(commands); err != nil { // The mutex is not held here, because a tick would have to wait for it.
		return err
	}
	bytes := queuedBytes(c.name, c.params)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case b.closed:
		return fmt.Errorf("command %q: %w", c.name, ErrRoomEnded)
	case len(b.sent) >= b.space:
		return fmt.Errorf("command %q: %w", c.name, queueFull(limit))
	case b.full || b.bytes+bytes > quota.Limit:
		return fmt.Errorf("command %q: %w", c.name, quota.Refusal())
	}
	b.sent, b.bytes = append(b.sent, c), b.bytes+bytes
	return nil
}

func (b *Inbox) take() []sentCommand {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	sent := b.sent
	if b.sent, b.space, b.bytes = nil, b.space-len(sent), 0; b.discards {
		return nil
	}
	return sent
}

// updateInbox tells the inbox which commands are defined, and how many more the queue can take.
func (s *Simulation) updateInbox() {
	b, full := &s.inbox, s.queueQuota.Overdrawn()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.commands, b.space, b.full = s.linked.commands, s.config.MaxWaitingCommands-s.commands.len(), full
}

// drainInbox queues the commands that outside code has sent.
func (s *Simulation) drainInbox() {
	for _, c := range s.inbox.take() {
		s.enqueue(c)
		s.queueQuota.Force(queuedBytes(c.name, c.params))
	}
}
