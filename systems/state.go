package systems

// A room's saved state has these values, in the encoding of package pack:
//
//	version    of this layout and of the world's
//	origin     kind, options, and whether the room was created; from version 3
//	clock      the tick, the tick rate, and the tick and seconds from which that rate counts
//	random     the generator's state, as a text
//	locked     a bool, which SetOpen(false) sets
//	listed     a bool; version 1 lacks it
//	closed     a bool and the reason; from version 3
//	outbox     how many entries there have been; a count and the waiting entries; from version 3
//	players    as a text; see below
//	commands   how many delays there have been; the waiting commands; the delayed commands
//	events     a count, and each name and data
//	changes    see deferred.go
//	world      the rest, as ecs.World.AppendState has it
//
// The players' part of a state is a count, and for each player in order of joining:
//
//	entity, identity, state, the tick at which it leaves, the tick until which it is throttled
//	whether it is kicked, and why
//	its input, its aim, and the agent that has them
//	a count and the name of each store that is hidden from it
//	a count and each object in its sight; of a team, only the first player has any
//	from version 3: account, hold, and the room, data and invitation of a move that is about to happen

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

const stateVersion = 3

// AppendState appends the room's saved state, from which tickwire.RoomConfig.State restores the room. Call it
// between two ticks. The state holds no notifications, and nothing that rules keep outside components.
//
// If the world has been edited since the last tick, the change handlers get those
// edits separately from the next tick's edits, whether or not the state is ever restored.
func (r *Room) AppendState(dst []byte) []byte {
	sim := &r.Simulation
	mustNotBeFrozen(sim.world, "save the room's state")
	r.prepareSave()
	dst = sim.config.Origin().Append(pack.AppendUint(dst, stateVersion))
	dst = pack.AppendUint(pack.AppendUint(dst, sim.now.Number), sim.rate)
	dst = pack.AppendFloat(pack.AppendUint(dst, sim.rateSince.Number), sim.rateSince.Seconds)
	random, _ := sim.source.MarshalBinary() // It cannot fail.
	dst = pack.AppendBool(pack.AppendBool(pack.AppendText(dst, random), r.status.locked), r.status.listed)
	dst = r.outgoing.appendState(pack.AppendText(pack.AppendBool(dst, r.status.closed), r.status.closeReason))
	dst = pack.AppendText(dst, r.roster.appendState(nil))
	dst = pack.AppendUint(dst, sim.commands.delays)
	dst = appendQueue(appendQueue(dst, sim.commands.waiting), sim.commands.delayed)
	dst = pack.AppendUint(dst, len(sim.events.waiting))
	for _, e := range sim.events.waiting {
		dst = payload.Append(pack.AppendText(dst, e.name), e.data)
	}
	return sim.world.AppendState(appendDeferred(dst, sim.deferred))
}

// prepareSave makes the changes to a room that saving it brings. A replay has to make them too.
func (r *Room) prepareSave() {
	r.drainInbox()
	r.inputs.markSave()
	r.settleChanges()
	r.accounts.releaseIfClosed()
}

// readStateHead reads a state's version and origin.
func readStateHead(in *pack.Reader) (version uint64, origin Origin, err error) {
	switch version = in.Uint(); {
	case in.Err == nil && (version < 1 || version > stateVersion):
		return 0, Origin{}, fmt.Errorf("the saved state has version %d, and this build reads versions 1 to %d", version, stateVersion)
	case version < 3:
		return version, Origin{Kind: mainKind, Options: ecs.Fields{}}, in.Err
	}
	origin = ReadOrigin(in)
	return version, origin, in.Err
}

func appendQueue(dst []byte, queue []queuedCommand) []byte {
	dst = pack.AppendUint(dst, len(queue))
	for _, q := range queue {
		dst = pack.AppendUint(pack.AppendUint(q.append(pack.AppendUint(dst, q.player)), q.due), q.order)
		dst = pack.AppendBool(dst, q.isReply)
	}
	return dst
}

// awayWithoutNet is the stored state of a player who is away and whose NetComponent has been
// taken off. The value of that component's field To is added to this number.
const awayWithoutNet = away + 1

func (p *player) storedState() playerState {
	if p.savedNet != nil {
		return awayWithoutNet + playerState(p.savedNet.To)
	}
	return p.state
}

func (r *roster) appendState(dst []byte) []byte {
	inSight := r.views.views.InSight()
	dst = pack.AppendUint(dst, len(r.players))
	for _, p := range r.players {
		dst = pack.AppendUint(pack.AppendText(pack.AppendUint(dst, p.entity), p.identity), p.storedState())
		dst = pack.AppendUint(pack.AppendUint(dst, p.leavesAt), p.throttledUntil)
		dst = pack.AppendText(pack.AppendBool(dst, p.kicked), p.kickReason)
		dst = pack.AppendUint(appendAim(appendAgentInput(dst, p.input), p.aim), p.steered)
		hidden := slices.DeleteFunc(slices.Clone(r.sim.world.Stores()), func(s *ecs.Store) bool { return !p.view.Hidden(s) })
		dst = pack.AppendUint(dst, len(hidden))
		for _, store := range hidden {
			dst = pack.AppendText(dst, store.Name())
		}
		dst = pack.AppendUint(dst, len(inSight[p.entity]))
		for _, e := range inSight[p.entity] {
			dst = pack.AppendUint(dst, e)
		}
		dst = pack.AppendText(pack.AppendText(dst, p.account), p.hold)
		dst = pack.AppendBool(payload.Append(pack.AppendText(dst, p.destination.room), p.destination.data), p.destination.invited)
	}
	return dst
}
