package systems

// A room's saved state has these values, in the encoding of package pack:
//
//	version    of this layout and of the world's
//	clock      the tick, the tick rate, and the tick and seconds from which that rate counts
//	random     the generator's state, as a text
//	locked     a bool, which SetOpen(false) sets
//	listed     a bool; version 1 lacks it
//	players    as a text; see state_players.go
//	commands   how many delays there have been; the waiting commands; the delayed commands
//	events     a count, and each name and data
//	changes    see deferred.go
//	world      the rest, as ecs.World.AppendState has it

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

const stateVersion = 2

// AppendState appends what tickwire.RoomConfig.State needs to carry on. Call it between
// two ticks. It holds nothing that rules keep outside components, and no notifications.
//
// If the world has been edited since the last tick, the change handlers get those
// edits separately from the next tick's edits, whether or not the state is ever restored.
func (r *Room) AppendState(dst []byte) []byte {
	sim := &r.Simulation
	mustNotBeFrozen(sim.world, "save the room's state")
	sim.drainInbox()
	sim.settleChanges()
	dst = pack.AppendUint(pack.AppendUint(pack.AppendUint(dst, stateVersion), sim.now.Number), sim.rate)
	dst = pack.AppendFloat(pack.AppendUint(dst, sim.rateSince.Number), sim.rateSince.Seconds)
	random, _ := sim.source.MarshalBinary() // It cannot fail.
	dst = pack.AppendBool(pack.AppendBool(pack.AppendText(dst, random), r.status.locked), r.status.listed)
	dst = pack.AppendText(dst, r.roster.appendState(nil))
	dst = pack.AppendUint(dst, sim.commands.delays)
	dst = appendQueue(appendQueue(dst, sim.commands.waiting), sim.commands.delayed)
	dst = pack.AppendUint(dst, len(sim.events.waiting))
	for _, e := range sim.events.waiting {
		dst = payload.Append(pack.AppendText(dst, e.name), e.data)
	}
	return sim.world.AppendState(appendDeferred(dst, sim.deferred))
}

func appendQueue(dst []byte, queue []queuedCommand) []byte {
	dst = pack.AppendUint(dst, len(queue))
	for _, q := range queue {
		dst = pack.AppendUint(pack.AppendUint(q.append(pack.AppendUint(dst, q.player)), q.due), q.order)
	}
	return dst
}
