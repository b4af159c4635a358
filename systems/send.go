package systems

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Send queues a command from the game, to run after delay seconds. Without a
// delay it runs when commands next do. It is dropped if one of its entities has
// gone by then. Its parameters are checked now.
//
// Any goroutine may call Send at any time. A command from outside the room's rules is
// queued before the next tick, and a recording keeps it.
func (r *Room) Send(name string, params ecs.Fields, delay float64) error {
	c := sentCommand{name, params, delay}
	if r.activity.includesCaller() {
		return r.sendNow(c)
	}
	return r.inbox.put(c, r.config.MaxWaitingCommands, &r.waiting)
}

// sendNow is Send for the goroutine that has the room.
func (r *Room) sendNow(c sentCommand) error {
	if err := r.checkThawed("send a command"); err != nil {
		return err
	}
	if err := c.check(r.linked.commands); err != nil {
		return err
	}
	if err := cmp.Or(r.checkQueueRoom(), r.waiting.Take(waitingBytes(c.name, c.params))); err != nil {
		return fmt.Errorf("command %q: %w", c.name, err)
	}
	r.enqueue(c)
	return nil
}

// A sentCommand is a command of the game on its way to the queue.
type sentCommand struct {
	name   string
	params ecs.Fields
	delay  float64
}

// check holds a command against a room's definitions, and gives it its own copy of the parameters.
func (c *sentCommand) check(commands map[string]*definedCommand) error {
	if commands == nil {
		return fmt.Errorf("command %q: the room has not started: send it from OnStart", c.name)
	}
	if c.delay < 0 || math.IsNaN(c.delay) {
		return fmt.Errorf("command %q: a delay cannot be %v seconds", c.name, c.delay)
	}
	defined, err := findCommand(commands, c.name, FromServer)
	if err != nil {
		return err
	}
	copied, err := payload.Copy(c.params)
	if err == nil {
		c.params = copied.(ecs.Fields)
		_, err = defined.parse(c.params)
	}
	if err != nil {
		return fmt.Errorf("command %q: %w", c.name, err)
	}
	return nil
}

// enqueue queues a command that has been accepted.
func (r *Room) enqueue(c sentCommand) {
	if r.beginInput(inputSend) {
		r.inputs = pack.AppendFloat(payload.Append(pack.AppendText(r.inputs, c.name), c.params), c.delay)
	}
	q := queued{Request: Request{Name: c.name, Params: c.params}}
	if ticks := r.ticksIn(c.delay); ticks > 0 {
		r.commands.delays++
		q.due, q.order = r.now.Number+ticks, r.commands.delays
		heap.Push(&r.commands.delayed, q)
		r.world.Journal().OnUndo(r.commands.undoDelay)
	} else {
		ecs.Remember(r.world.Journal(), &r.commands.waiting)
		r.commands.waiting = append(r.commands.waiting, q)
	}
}

func queueFull(limit int) error {
	return fmt.Errorf("too many commands are waiting: the limit is %d", limit)
}
