package systems

import (
	"math"

	"github.com/tickwire/tickwire/ecs"
)

// operatorSequence is a number that no client reaches, so none takes the Result for its own.
const operatorSequence = math.MaxUint64

// Intervene queues an operator's command, between two ticks: as Submit does for a player,
// or with None as Send does. Unless it returns an error, the next tick calls done with
// nil, a Refusal or the command's fault.
func (r *Room) Intervene(player ecs.Entity, name string, params ecs.Fields, done func(error)) (err error) {
	if err := r.checkThawed("queue a command"); err != nil {
		return err
	}
	r.takeInbox()
	if player == ecs.None {
		err = r.sendNow(sentCommand{name: name, params: params})
	} else if err = r.checkQueueRoom(); err == nil {
		r.Submit(player, Request{Name: name, Params: params, Sequence: operatorSequence})
	}
	if err == nil {
		r.commands.waiting[len(r.commands.waiting)-1].done = done
	}
	return err
}

// WatchFaults makes the room tell hear of every fault, even of those that it no longer logs.
// One call may stand for many failures of a rule in a tick.
func (r *Room) WatchFaults(hear func(rule, message, traceback string, count int)) {
	r.faults.watcher = hear
}
