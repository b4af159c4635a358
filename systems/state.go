package systems

// A room's state, in the parts of package pack:
//
//	version    of this layout and of the world's
//	clock      the tick, the tick rate, and the tick and seconds from which that rate counts
//	random     the generator's state, as a text
//	shut       a bool
//	players    as a text; see state_players.go
//	commands   how many delays there have been; the waiting commands; the delayed ones
//	events     a count, and each name and data
//	changes    see unheard.go
//	world      the rest, as ecs.World.AppendState has it

import (
	"container/heap"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/pack"
	"github.com/tickwire/tickwire/internal/plain"
)

const stateVersion = 1

// ErrWouldLose is the cause when a state holds data for which the game no longer has a place.
var ErrWouldLose = errors.New("the game has changed, and saved data would be lost")

// AppendState appends all that Restore needs to carry on from here. Call it between
// two ticks. It holds nothing that rules keep outside components.
func (r *Room) AppendState(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(pack.AppendUint(dst, stateVersion), r.now.Number), r.config.TickRate)
	dst = pack.AppendFloat(pack.AppendUint(dst, r.rateSince.Number), r.rateSince.Seconds)
	random, _ := r.source.MarshalBinary() // it cannot fail
	dst = pack.AppendBool(pack.AppendText(dst, random), r.shut)
	dst = pack.AppendText(dst, r.appendPlayers(nil))
	dst = pack.AppendUint(dst, r.commands.delays)
	dst = appendQueue(appendQueue(dst, r.commands.waiting), r.commands.delayed)
	dst = pack.AppendUint(dst, len(r.events.waiting))
	for _, e := range r.events.waiting {
		dst = plain.Append(pack.AppendText(dst, e.name), e.data)
	}
	return r.world.AppendState(r.appendUnheard(dst))
}

func appendQueue(dst []byte, queue []queued) []byte {
	dst = pack.AppendUint(dst, len(queue))
	for _, q := range queue {
		dst = pack.AppendUint(pack.AppendUint(q.append(pack.AppendUint(dst, q.player)), q.due), q.order)
	}
	return dst
}

// Restore is Start for a room that carries on from a state of AppendState. Only the
// handlers of OnLoad run; the restored objects are no news to any other.
//
// The game may have changed since. If saved data would be lost by that, the error
// lists it after ErrWouldLose, unless allowLoss has it dropped and logged instead.
func (r *Room) Restore(state []byte, allowLoss bool) error {
	if r.started {
		return errStarted
	}
	if err := r.link(r.scripts); err != nil {
		return err
	}
	losses, err := r.readState(&pack.Reader{Rest: state, Malformed: ecs.ErrBadState})
	if err != nil {
		return err
	}
	if losses = append(losses, r.dropUnfitCommands()...); len(losses) > 0 && !allowLoss {
		return fmt.Errorf("%w:\n%w", ErrWouldLose, errors.Join(losses...))
	}
	for _, loss := range losses {
		r.config.Logger.Warn("saved data is dropped", "cause", loss.Error())
	}
	for _, observed := range r.linked.observed {
		observed.tracker.Changes()
	}
	r.started = true
	r.runHooks(r.linked.onLoad)
	return r.takeFault()
}

func (r *Room) readState(in *pack.Reader) (losses []error, err error) {
	if version := in.Uint(); in.Err == nil && version != stateVersion {
		return nil, fmt.Errorf("the saved state has version %d, and this build reads version %d", version, stateVersion)
	}
	moved := r.readClock(in)
	if err := r.source.UnmarshalBinary(in.Bytes()); err != nil {
		in.Fail("%v", err)
	}
	r.shut = in.Bool()
	players := in.Bytes()
	r.commands.delays = in.Uint()
	r.commands.waiting, r.commands.delayed = readQueue(in, moved), readQueue(in, moved)
	for range in.Items {
		r.events.waiting = append(r.events.waiting, event{in.Text(), plain.Read(in)})
	}
	if r.readUnheard(in); in.Err != nil {
		return nil, in.Err
	}
	if losses, err = r.world.Restore(in.Rest); err != nil {
		return nil, err
	}
	return losses, r.readPlayers(&pack.Reader{Rest: players, Malformed: ecs.ErrBadState}, moved)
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
