package systems

import (
	"bytes"
	"container/heap"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// ErrWouldLose is the cause when a state holds data for which the game no longer has a place.
var ErrWouldLose = errors.New("the game has changed, and saved data would be lost")

// Restore is Start for a room that carries on from a state of AppendState. Only the
// handlers of OnLoad run; the restored objects are no news to any other, unless the
// state is from before the first tick. After an error the room is of no further use.
//
// The game may have changed since. If saved data would be lost by that, the error
// lists it after ErrWouldLose, unless allowLoss has it dropped and logged instead.
// For a Go struct that the set-ups have not used, either happens at its first use.
func (r *Room) Restore(state []byte, allowLoss bool) error {
	if err := r.prepare(); err != nil {
		return err
	}
	r.restoring = true
	judge := func(loss error) error { return r.judgeLosses([]error{loss}, allowLoss) }
	inSight := map[ecs.Entity][]ecs.Entity{}
	losses, err := r.readState(&pack.Reader{Rest: state, Malformed: ecs.ErrBadState}, judge, inSight)
	if err == nil {
		err = r.judgeLosses(append(losses, r.dropUnfitCommands()...), allowLoss)
	}
	if err != nil {
		return err
	}
	if r.now.Number > 0 {
		for _, observed := range r.linked.observed {
			observed.tracker.Changes()
		}
	}
	r.started = true
	r.runHooks(r.linked.onLoad)
	r.settleChanges()
	r.views.Recall(inSight) // only now, since a visibility rule may need what OnLoad builds
	r.views.Flush()
	r.viewsLag = false
	return r.faults.finish()
}

func (r *Room) judgeLosses(losses []error, allowLoss bool) error {
	if len(losses) > 0 && !allowLoss {
		return fmt.Errorf("%w:\n%w", ErrWouldLose, errors.Join(losses...))
	}
	for _, loss := range losses {
		r.config.Logger.Warn("saved data is dropped", "cause", loss.Error())
		if r.config.OnDataLoss != nil {
			r.config.OnDataLoss(loss)
		}
	}
	return nil
}

func (r *Room) readState(in *pack.Reader, judgeLate func(error) error, inSight map[ecs.Entity][]ecs.Entity) (losses []error, err error) {
	version := in.Uint()
	if in.Err == nil && (version < 1 || version > stateVersion) {
		return nil, fmt.Errorf("the saved state has version %d, and this build reads versions 1 to %d", version, stateVersion)
	}
	moved := r.readClock(in)
	// UnmarshalBinary knows a second form, which no room writes and whose lengths it trusts.
	if random := in.Bytes(); !bytes.HasPrefix(random, []byte("chacha8:")) || r.source.UnmarshalBinary(random) != nil {
		in.Fail("the state of the random numbers is not valid")
	}
	r.shut = in.Bool()
	if version >= 2 {
		r.listed = in.Bool()
	}
	players := in.Bytes()
	r.commands.delays = in.Uint()
	r.commands.waiting, r.commands.delayed = readQueue(in, moved), readQueue(in, moved)
	for range in.Items {
		r.events.waiting = append(r.events.waiting, event{in.Text(), payload.Read(in)})
	}
	if r.readUnheard(in); in.Err != nil {
		return nil, in.Err
	}
	if losses, err = r.world.Restore(in.Rest, judgeLate); err != nil {
		return nil, err
	}
	return losses, r.readPlayers(&pack.Reader{Rest: players, Malformed: ecs.ErrBadState}, moved, inSight)
}

// readClock returns a function that moves a coming tick, so that it is as many
// seconds away as it was, even if the tick rate has changed.
func (r *Room) readClock(in *pack.Reader) (moved func(tick uint64) uint64) {
	now, rate := in.Uint(), float64(max(in.Uint(), 1))
	r.rateSince = Tick{Number: in.Uint(), Seconds: in.Float()}
	isSameRate := rate == float64(r.config.TickRate)
	if !isSameRate {
		r.rateSince = Tick{Number: now, Seconds: r.rateSince.Seconds + float64(now-r.rateSince.Number)/rate}
	}
	if r.setTime(now); r.config.Clock == nil {
		r.readWallClock()
	}
	return func(tick uint64) uint64 {
		if isSameRate || tick <= now {
			return tick
		}
		return now + r.ticksIn(float64(tick-now)/rate)
	}
}

func readQueue(in *pack.Reader, moved func(uint64) uint64) (queue []queued) {
	for range in.Items {
		queue = append(queue, queued{player: ecs.Entity(in.Uint()), Request: readRequest(in), due: moved(in.Uint()), order: in.Uint()})
	}
	return queue
}

// dropUnfitCommands drops what the game had queued and can no longer run. A player's
// command needs no such care: it is refused, and the player hears why.
func (r *Room) dropUnfitCommands() (losses []error) {
	blamed := map[string]bool{}
	isUnfit := func(q queued) bool {
		c, err := r.command(q.Name, FromServer)
		if err == nil {
			_, err = c.parse(q.Params)
		}
		if err == nil || q.player != ecs.None {
			return false
		}
		if !blamed[q.Name] {
			losses, blamed[q.Name] = append(losses, fmt.Errorf("command %q is waiting to run, and no longer can: %w", q.Name, err)), true
		}
		return true
	}
	q := &r.commands
	q.waiting, q.delayed = slices.DeleteFunc(q.waiting, isUnfit), slices.DeleteFunc(q.delayed, isUnfit)
	heap.Init(&q.delayed)
	return losses
}
