package systems

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tickwire/tickwire/ecs"
)

// ErrRoomEnded is the cause when Send comes too late: the room will run no further command.
var ErrRoomEnded = errors.New("the room has ended")

// An inbox takes the commands that Send gets from outside a room's tick and rules, on any
// goroutine. The room moves them to its queue between two ticks, where a recording keeps them.
type inbox struct {
	mutex    sync.Mutex
	commands map[string]*definedCommand // the room's, which never change; nil before its start
	space    int                        // how many more the room's queue had room for, when it last said
	sent     []sentCommand
	bytes    int64 // of sent
	full     bool  // the queues of the room are past their limit on bytes
	stopped  bool
}

func (b *inbox) put(c sentCommand, limit int, quota *ecs.Quota) error {
	b.mutex.Lock()
	commands := b.commands
	b.mutex.Unlock()
	if err := c.check(commands); err != nil { // without the mutex, for which a tick would wait
		return err
	}
	bytes := waitingBytes(c.name, c.params)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case b.stopped:
		return fmt.Errorf("command %q: %w", c.name, ErrRoomEnded)
	case len(b.sent) >= b.space:
		return fmt.Errorf("command %q: %w", c.name, queueFull(limit))
	case b.full || b.bytes+bytes > quota.Limit:
		return fmt.Errorf("command %q: %w", c.name, quota.Refusal())
	}
	b.sent, b.bytes = append(b.sent, c), b.bytes+bytes
	return nil
}

// admit says which commands the room has, and how many more its queue takes.
func (b *inbox) admit(commands map[string]*definedCommand, space int, full bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.commands, b.space, b.full = commands, space, full
}

func (b *inbox) take() []sentCommand {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	sent := b.sent
	b.sent, b.space, b.bytes = nil, b.space-len(sent), 0
	return sent
}

// openInbox lets outside code see the room's present commands and the length of its queue.
func (r *Room) openInbox() {
	r.inbox.admit(r.linked.commands, r.config.MaxWaitingCommands-len(r.commands.waiting)-len(r.commands.delayed), r.waiting.Overdrawn())
}

// takeInbox queues what outside code has sent. A replay drops it, since the recording has
// what was sent in the recorded run.
func (r *Room) takeInbox() {
	for _, c := range r.inbox.take() {
		if !r.replays {
			r.enqueue(c)
			r.waiting.Force(waitingBytes(c.name, c.params))
		}
	}
}

// StopSends makes Send fail with ErrRoomEnded from outside the rules, as Release does. Call it
// before a room's last AppendState. It reports whether an earlier state would lack a command.
func (r *Room) StopSends() (hasNew bool) {
	r.inbox.mutex.Lock()
	defer r.inbox.mutex.Unlock()
	r.inbox.stopped = true
	return len(r.inbox.sent) > 0
}
