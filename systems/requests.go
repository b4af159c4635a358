package systems

import (
	"errors"
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

const (
	// throttleSeconds is how long a player's commands are refused after one of them has overrun.
	throttleSeconds = 5
	// operatorSequence is the sequence number of an operator's commands. No client counts this high, so no
	// client mistakes the Result for that of its own command.
	operatorSequence = math.MaxUint64
)

// Request is a command as a player sends it.
type Request struct {
	Name     string
	Params   ecs.Fields // values as Emit takes them; an entity may be given as its id
	Sequence uint64     // the sender's number for the request, which the Result repeats
	Reflex   bool       // the request comes from the server.lua of the player's module
	Drawn    float64    // the fractional tick that the sender claims to have had on its screen; 0 for no claim
}

// Result is the outcome of a Request.
type Result struct {
	Player   ecs.Entity
	Sequence uint64
	Reflex   bool
	Err      error // nil, or a Refusal
}

// requests queues the players' commands, checks what each player may do, and keeps the results.
type requests struct {
	sim    *Simulation
	roster *roster
	inputs *InputLog

	running     queuedCommand // the command of a player that is running, if any
	results     []Result      // the running tick's results; between ticks, the next tick's
	lastResults []Result
}

// Submit queues a player's command, and keeps the request's parameters without copying them.
// The outcome is among the Results of the tick in which commands next run.
func (r *requests) Submit(player ecs.Entity, request Request) {
	mustNotBeFrozen(r.sim.world, "submit a command")
	if request.Drawn == 0 {
		if r.inputs.beginFor(inputSubmit, player) {
			r.inputs.data = request.append(r.inputs.data)
		}
	} else if r.inputs.beginFor(inputSubmitDrawn, player) {
		r.inputs.data = pack.AppendFloat(request.append(r.inputs.data), request.Drawn)
	}
	q := queuedCommand{Request: request, player: player}
	if player == ecs.None {
		r.answer(q, errNotPlaying)
	} else if err := r.sim.checkQueueSpace(); err != nil {
		r.answer(q, Refusal(err.Error()))
	} else {
		r.sim.commands.waiting = append(r.sim.commands.waiting, q)
	}
}

// Results returns the outcomes of players' commands in the running tick, or else
// in the last tick. The slice is valid until the next tick.
func (r *requests) Results() []Result {
	if r.sim.ticking {
		return r.results
	}
	return r.lastResults
}

func (r *requests) answer(q queuedCommand, err error) {
	r.results = append(r.results, Result{q.player, q.Sequence, q.Reflex, err})
}

func (r *requests) finishTick() { r.lastResults, r.results = r.results, r.lastResults[:0] }

func (r *requests) runPlayerCommand(q queuedCommand) error {
	r.running = q
	err := r.runIfAllowed(q)
	r.running = queuedCommand{}
	r.answer(q, err)
	return err
}

func (r *requests) runIfAllowed(q queuedCommand) error {
	sim, p := r.sim, r.roster.byEntity[q.player]
	if p == nil || p.state == away || p.isLeaving() || !sim.world.Alive(p.entity) {
		return errNotPlaying
	}
	if sim.now.Number < p.throttledUntil {
		return Refusal("your commands are paused, because one of them took too long")
	}
	err := sim.execute(q, func(e ecs.Entity, mustOwn bool) error {
		if !sim.world.Alive(e) || !p.view.Sees(e) {
			return errNoSuchEntity
		} else if mustOwn && sim.OwnerOf(e) != p.entity {
			return errNotOwned
		}
		return nil
	})
	if err == nil {
		return nil
	}
	if errors.Is(err, ErrOverrun) {
		p.throttledUntil = sim.now.Number + sim.ticksIn(throttleSeconds)
	}
	return refusalFor(err, "the command failed on the server")
}

// Intervene queues an operator's command between two ticks. The command is sent on behalf of player, as by
// Submit, or on behalf of the game, as by Send, if player is None. Unless Intervene returns an error, the next
// tick calls done with nil, a Refusal or the command's fault.
func Intervene(room *Room, player ecs.Entity, name string, params ecs.Fields, done func(error)) (err error) {
	sim := &room.Simulation
	if err := checkNotFrozen(sim.world, "queue a command"); err != nil {
		return err
	}
	sim.drainInbox()
	if player == ecs.None {
		err = sim.sendNow(sentCommand{name: name, params: params})
	} else if err = sim.checkQueueSpace(); err == nil {
		room.Submit(player, Request{Name: name, Params: params, Sequence: operatorSequence})
	}
	if err == nil {
		sim.commands.waiting[len(sim.commands.waiting)-1].done = done
	}
	return err
}
