package systems

import (
	"cmp"
	"container/heap"

	"github.com/tickwire/tickwire/ecs"
)

// Request is a command as a player sends it.
type Request struct {
	Name     string
	Params   ecs.Fields // plain data; an entity may be given as its id
	Sequence uint64     // the sender's number for it, repeated in the Result
	Reflex   bool       // it comes from the server half of the player's module
}

// Result is the outcome of a Request.
type Result struct {
	Player   ecs.Entity
	Sequence uint64
	Reflex   bool
	Err      error // nil, or a Refusal
}

type queued struct {
	Request
	player     ecs.Entity  // None for the game
	due, order uint64      // of a delayed command
	done       func(error) // of an operator's command
}

type commandQueue struct {
	waiting, running []queued
	delayed          delayedCommands
	delays           uint64   // how many there have been
	results          []Result // for the running tick, or the next
	lastResults      []Result
}

// delayedCommands is a heap, soonest first.
type delayedCommands []queued

func (d delayedCommands) Len() int      { return len(d) }
func (d delayedCommands) Swap(i, j int) { d[i], d[j] = d[j], d[i] }
func (d delayedCommands) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(d[i].due, d[j].due), cmp.Compare(d[i].order, d[j].order)) < 0
}
func (d *delayedCommands) Push(q any) { *d = append(*d, q.(queued)) }
func (d *delayedCommands) Pop() any {
	last := len(*d) - 1
	q := (*d)[last]
	(*d)[last], *d = queued{}, (*d)[:last]
	return q
}

// undoDelay takes back the latest delayed command. It reverses the swaps of heap.Push, so
// that the heap, which a save holds, is exactly as it was.
func (q *commandQueue) undoDelay() {
	carried := q.delayed.Pop().(queued)
	for i := len(q.delayed); carried.order != q.delays; {
		i = (i - 1) / 2
		carried, q.delayed[i] = q.delayed[i], carried
	}
	q.delays--
}

// promote queues the delayed commands whose time has come.
func (q *commandQueue) promote(tick uint64) {
	for len(q.delayed) > 0 && q.delayed[0].due <= tick {
		q.waiting = append(q.waiting, heap.Pop(&q.delayed).(queued))
	}
}

func (r *Room) checkQueueRoom() error {
	if limit := r.config.MaxWaitingCommands; len(r.commands.waiting)+len(r.commands.delayed) >= limit {
		return queueFull(limit)
	}
	return nil
}

// Submit queues a player's command, and keeps the request's parameters. The
// outcome is among the Results of the tick in which commands next run.
func (r *Room) Submit(player ecs.Entity, request Request) {
	r.mustBeThawed("submit a command")
	if r.keepOf(inputSubmit, player) {
		r.inputs = request.append(r.inputs)
	}
	q := queued{Request: request, player: player}
	err := r.checkQueueRoom()
	if player == ecs.None {
		err = errNotPlaying
	}
	if err != nil {
		r.answer(q, Refusal(err.Error()))
		return
	}
	r.commands.waiting = append(r.commands.waiting, q)
}

// Results returns the outcomes of players' commands in the running tick, or else
// in the last. The slice is valid until the next tick.
func (r *Room) Results() []Result {
	if r.ticking {
		return r.commands.results
	}
	return r.commands.lastResults
}

func (r *Room) answer(q queued, err error) {
	r.commands.results = append(r.commands.results, Result{q.player, q.Sequence, q.Reflex, err})
}
