package systems

// A room's state, in the parts of package pack:
//
//	version    of this layout and of the world's
//	clock      the tick, the tick rate, and the tick and seconds from which that rate counts
//	random     the generator's state, as a text
//	shut       a bool
//	listed     a bool; version 1 lacks it
//	players    as a text; see state_players.go
//	commands   how many delays there have been; the waiting commands; the delayed ones
//	events     a count, and each name and data
//	changes    see unheard.go
//	world      the rest, as ecs.World.AppendState has it

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

const stateVersion = 2

// AppendState appends what tickwire.RoomConfig.State needs to carry on. Call it between
// two ticks. It holds nothing that rules keep outside components, and no notifications.
//
// If the world has been edited since the last tick, the handlers of changes hear of
// that apart from the next tick's edits, whether or not the state is ever restored.
func (r *Room) AppendState(dst []byte) []byte {
	r.mustBeThawed("save the room's state")
	r.takeInbox()
	r.settleChanges()
	dst = pack.AppendUint(pack.AppendUint(pack.AppendUint(dst, stateVersion), r.now.Number), r.config.TickRate)
	dst = pack.AppendFloat(pack.AppendUint(dst, r.rateSince.Number), r.rateSince.Seconds)
	random, _ := r.source.MarshalBinary() // it cannot fail
	dst = pack.AppendBool(pack.AppendBool(pack.AppendText(dst, random), r.shut), r.listed)
	dst = pack.AppendText(dst, r.appendPlayers(nil))
	dst = pack.AppendUint(dst, r.commands.delays)
	dst = appendQueue(appendQueue(dst, r.commands.waiting), r.commands.delayed)
	dst = pack.AppendUint(dst, len(r.events.waiting))
	for _, e := range r.events.waiting {
		dst = payload.Append(pack.AppendText(dst, e.name), e.data)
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
