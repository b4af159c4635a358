package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Outbox is a server's side of what passes between a room and the world around it. The server takes a Batch with each
// save, delivers it once the save is stored, and then calls Done or Answer.
//
// Call its methods on the room's goroutine, between ticks or in Observer.Intake. Recordings keep the calls that change
// the room, so a replay needs no database and no service. What the methods return may be read on any goroutine.
type Outbox struct {
	inputs     *InputLog
	queue      *outboxQueue
	accounts   *accounts
	calls      *calls
	boards     *leaderboards
	membership *membership

	taken uint64 // the number of the latest entry that was made before the last Batch
}

// Outbox returns the part through which a server delivers what leaves the room.
func (r *Room) Outbox() *Outbox { return &r.outbox }

// Len returns the number of waiting entries.
func (o *Outbox) Len() int { return o.queue.len }

// Entries returns the waiting entries, in the order in which they were made.
func (o *Outbox) Entries() []outbox.Entry { return o.queue.entries() }

// Has reports whether an entry is still waiting.
func (o *Outbox) Has(key outbox.Key) bool { return o.queue.find(key) != nil }

// Batch returns the waiting entries and the profiles of the seated players. Call it together with Room.AppendState.
func (o *Outbox) Batch() outbox.Batch {
	o.accounts.releaseIfClosed()
	o.taken = o.queue.made
	return outbox.Batch{Entries: o.queue.entries(), Holdings: o.accounts.holdings()}
}

// HasNew reports whether entries are waiting that no Batch has had.
func (o *Outbox) HasNew() bool { return o.queue.len > 0 && o.queue.made > o.taken }

// Urgent is like HasNew, but counts only what players wait for: a Create, a Move, a Release or a Ban.
func (o *Outbox) Urgent() bool { return o.queue.len > 0 && o.queue.lastUrgent > o.taken }

// HoldOf reports whether a player with this account has a seat, and under which hold.
func (o *Outbox) HoldOf(account string) (hold string, seated bool) {
	if p := o.accounts.seatOf(account); p != nil {
		return p.hold, true
	}
	return "", false
}

// NeedsClaim reports whether a player has to Join again, under a hold, before its profile can be stored. That is so if
// the game has gained profiles since the player joined.
func (o *Outbox) NeedsClaim(player ecs.Entity) bool {
	p := o.accounts.roster.byEntity[player]
	return p != nil && p.hold == "" && o.accounts.HasProfiles() && o.hasServer()
}

func (o *Outbox) hasServer() bool { return o.queue.sim.config.Nonce != outbox.Nonce{} }

// Done removes entries that have been delivered. It ignores keys that are not waiting.
func (o *Outbox) Done(keys ...outbox.Key) {
	if len(keys) > 0 && o.inputs.begin(inputDone) {
		o.inputs.data = pack.AppendUint(o.inputs.data, len(keys))
		for _, key := range keys {
			o.inputs.data = key.Append(o.inputs.data)
		}
	}
	for _, key := range keys {
		o.queue.remove(key)
	}
}

// Answer removes a Call and queues its reply in one step, so that every save has exactly one of the two. The status is
// that of HTTP, or 0 if there was no answer. A key that is not waiting is ignored.
func (o *Outbox) Answer(key outbox.Key, status int, body []byte) {
	if o.inputs.begin(inputAnswer) {
		o.inputs.data = pack.AppendText(pack.AppendUint(key.Append(o.inputs.data), status), body)
	}
	o.calls.answer(key, status, body)
}

// Evict ends a hold, because another room wants the account. The player who has that hold leaves at once, and the
// outbox gets a Release even if no player has it. With an empty hold, as for a ban, each player with the account leaves.
func (o *Outbox) Evict(account, hold, reason string) {
	if o.inputs.begin(inputEvict) {
		o.inputs.data = pack.AppendText(pack.AppendText(pack.AppendText(o.inputs.data, account), hold), reason)
	}
	o.membership.dismissWhere(func(p *player) (string, bool) {
		return reason, p.account == account && (hold == "" || p.hold == hold)
	})
	o.accounts.releaseUnused(account, hold)
}

// Boards returns the leaderboards that the room's objects show, in order of name.
func (o *Outbox) Boards() []outbox.Board { return o.boards.wanted() }

// SetStandings updates the objects that show a board. It is recorded only if it changes any of them.
func (o *Outbox) SetStandings(board string, standings outbox.Standings) {
	if o.boards.show(board, standings) && o.inputs.begin(inputStandings) {
		o.inputs.data = standings.Append(pack.AppendText(o.inputs.data, board))
	}
}

// discardIfUnserved empties the outbox of a room that has no server. Each call is answered with status 0.
func (o *Outbox) discardIfUnserved() {
	if o.queue.len == 0 || o.hasServer() {
		return
	}
	for _, e := range o.queue.entries() {
		o.calls.answer(e.Key, 0, nil)
		o.queue.remove(e.Key)
	}
}
