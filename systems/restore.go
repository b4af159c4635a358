package systems

import (
	"bytes"
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// ErrWouldLose is the cause when a state holds data for which the game no longer has a place.
var ErrWouldLose = errors.New("the game has changed, and saved data would be lost")

// Restore starts a room from a state that AppendState saved, and is called instead of Start. The OnLoad handlers
// run, and the OnStart handlers do not. The change handlers do not get the restored objects as additions, unless
// the state is from before the first tick. After an error the room cannot be used.
//
// The game may have changed since the save. If saved data would be lost as a result, the error wraps
// ErrWouldLose and lists the data. If allowLoss is set, that data is dropped and logged instead. For a Go struct
// that the game's setup code has not used yet, this check is made at the struct's first use.
func Restore(room *Room, state []byte, allowLoss bool) error {
	sim := &room.Simulation
	if err := sim.prepare(); err != nil {
		return err
	}
	sim.startErr = errors.New("the room has failed to restore a state, and holds part of it: make a new room")
	r := restorer{room: room, sim: sim, allowLoss: allowLoss, inSight: map[ecs.Entity][]ecs.Entity{}}
	if err := r.read(&pack.Reader{Rest: state, Malformed: ecs.ErrBadState}); err != nil {
		return err
	}
	sim.forgetChanges()
	sim.begin(sim.linked.onLoad)
	sim.settleChanges()
	room.Views().Recall(r.inSight) // This comes last, because a visibility rule may need what OnLoad builds.
	room.Views().Flush()
	room.playerViews.stale, r.inSight = false, nil
	return sim.faults.finish()
}

// A restorer reads a saved state into a new room.
type restorer struct {
	room      *Room
	sim       *Simulation
	allowLoss bool
	version   uint64                      // of the state
	savedRate float64                     // the tick rate of the saved room
	inSight   map[ecs.Entity][]ecs.Entity // the objects that each player saw
}

func (r *restorer) read(in *pack.Reader) error {
	version, origin, err := readStateHead(in)
	if err != nil {
		return err
	}
	sim := r.sim
	r.version, sim.config.Kind, sim.config.Created = version, origin.Kind, origin.Created
	maps.Copy(sim.config.Options, origin.Options) // The default options that the game has gained since the save stay.
	r.readClock(in)
	// UnmarshalBinary accepts a second form, which no room writes and whose lengths it does not check.
	if random := in.Bytes(); !bytes.HasPrefix(random, []byte("chacha8:")) || sim.source.UnmarshalBinary(random) != nil {
		in.Fail("the state of the random numbers is not valid")
	}
	r.room.status.locked = in.Bool()
	if version >= 2 {
		r.room.status.listed = in.Bool()
	}
	if version >= 3 {
		r.room.status.closed, r.room.status.closeReason = in.Bool(), in.Text()
		r.room.outgoing.readState(in)
	}
	players := in.Bytes()
	sim.commands.delays = in.Uint()
	sim.commands.waiting, sim.commands.delayed = r.readQueue(in), r.readQueue(in)
	for range in.Items {
		sim.events.waiting = append(sim.events.waiting, event{in.Text(), payload.Read(in)})
	}
	if sim.deferred = readDeferred(in); in.Err != nil {
		return in.Err
	}
	losses, err := sim.world.Restore(in.Rest, func(late error) error { return r.checkLosses(late) })
	if err != nil {
		return err
	}
	if sim.deferred, err = migrateDeferred(sim.deferred, sim.world.Migrations()); err != nil {
		return err
	}
	if err := r.readPlayers(&pack.Reader{Rest: players, Malformed: ecs.ErrBadState}); err != nil {
		return err
	}
	return r.checkLosses(append(losses, r.dropInvalidCommands()...)...)
}

// checkLosses returns the losses as an error, or logs them if they are allowed.
func (r *restorer) checkLosses(losses ...error) error {
	if len(losses) > 0 && !r.allowLoss {
		return fmt.Errorf("%w:\n%w", ErrWouldLose, errors.Join(losses...))
	}
	for _, loss := range losses {
		r.sim.config.Logger.Warn("saved data is dropped", "cause", loss.Error())
		if r.sim.config.OnDataLoss != nil {
			r.sim.config.OnDataLoss(loss)
		}
	}
	return nil
}

func (r *restorer) readClock(in *pack.Reader) {
	c, now := &r.sim.clock, in.Uint()
	r.savedRate = float64(max(in.Uint(), 1))
	c.rateSince = Tick{Number: in.Uint(), Seconds: in.Float()}
	if r.savedRate != float64(c.rate) {
		c.rateSince = Tick{Number: now, Seconds: c.rateSince.Seconds + float64(now-c.rateSince.Number)/r.savedRate}
	}
	if c.setTick(now); c.wall == nil {
		c.readWallClock()
	}
}

// rescale moves a future tick so that it is as many seconds away as it was, even if the tick rate has changed.
func (r *restorer) rescale(tick uint64) uint64 {
	now := r.sim.now.Number
	if r.savedRate == float64(r.sim.rate) || tick <= now {
		return tick
	}
	return now + r.sim.ticksIn(float64(tick-now)/r.savedRate)
}

func (r *restorer) readQueue(in *pack.Reader) (queue []queuedCommand) {
	for range in.Items {
		q := queuedCommand{player: ecs.Entity(in.Uint()), Request: readRequest(in), due: r.rescale(in.Uint()), order: in.Uint()}
		q.isReply = r.version >= 3 && in.Bool()
		queue = append(queue, q)
	}
	return queue
}

func (r *restorer) readPlayers(in *pack.Reader) error {
	roster := &r.room.roster
	for range in.Items {
		e := ecs.Entity(in.Uint())
		if e == ecs.None || roster.byEntity[e] != nil {
			in.Fail("player %d is no entity, or is listed twice", e)
			break
		}
		p := roster.add(e, in.Text())
		state := playerState(in.UpTo(int(awayWithoutNet)+int(components.ToTeam), "a player's state"))
		if state >= awayWithoutNet {
			p.savedNet = &components.NetComponent{To: components.Recipients(state - awayWithoutNet)}
		}
		if roster.setSeat(p, min(state, away)); p.state == away {
			p.removeNet(r.sim.builtins.Net)
		}
		p.leavesAt, p.throttledUntil = r.rescale(in.Uint()), r.rescale(in.Uint())
		p.kicked, p.kickReason = in.Bool(), in.Text()
		p.input, p.aim, p.steered = readAgentInput(in), readAim(in), ecs.Entity(in.Uint())
		r.room.steering.resume(p)
		for range in.Items {
			p.view.SetHidden(r.sim.world.Store(in.Text()), true)
		}
		for range in.Items {
			r.inSight[e] = append(r.inSight[e], ecs.Entity(in.Uint()))
		}
		if r.version >= 3 {
			p.account, p.hold, p.destination = in.Text(), in.Text(), destination{in.Text(), payload.Read(in), in.Bool()}
		}
		r.room.accounts.assign(p, p.account)
	}
	return in.Finish()
}

// dropInvalidCommands drops the commands that the game had queued and can no longer run. A
// player's command stays, because it is refused when it runs and the player is told why.
func (r *restorer) dropInvalidCommands() (losses []error) {
	losses = r.room.missingReplies(r.sim.linked.commands)
	reported := map[string]bool{}
	isInvalid := func(q queuedCommand) bool {
		c, err := findCommand(r.sim.linked.commands, q.Name, FromServer)
		if err == nil {
			_, err = c.parse(q.Params)
		}
		if err == nil || q.player != ecs.None || q.isReply {
			return false
		}
		if !reported[q.Name] {
			losses, reported[q.Name] = append(losses, fmt.Errorf("command %q is waiting to run, and no longer can: %w", q.Name, err)), true
		}
		return true
	}
	q := &r.sim.commands
	q.waiting, q.delayed = slices.DeleteFunc(q.waiting, isInvalid), slices.DeleteFunc(q.delayed, isInvalid)
	heap.Init(&q.delayed)
	return losses
}
