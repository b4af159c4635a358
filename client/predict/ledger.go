package predict

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// firstSpawnID is where the stable ids of predicted spawns begin. It lies far above the predicted world's own ids.
var firstSpawnID = ecs.MakeEntity(0, ecs.LocalGeneration+ecs.LocalGeneration/2)

// A cause is all that identifies a spawn or a notification, but for its tick and its count within the tick.
type cause struct {
	rule    string
	command uint64     // the sequence number, if the rule is a command
	by      ecs.Entity // the stable id of the object that the rule ran for, or None
	isSpawn bool
	name    string // of a notification
}

// An expectation is a spawn or a notification that the player has been shown, and the server has not confirmed.
type expectation struct {
	cause
	tick     uint64     // where the latest run put it
	id       ecs.Entity // the stable id of a spawn
	produced bool       // the latest run has produced it
	press    uint64     // the highest Step.Press of the ticks that produced it while a button went down
	late     bool       // that press does not run in its tick, so the tick says little
}

// A ledger recognises a spawn or a notification when a replay, or the server, produces it again.
type ledger struct {
	expected []expectation // in the order in which they were first predicted
	slack    uint64        // how many ticks late input may move one without making it another
	ran      uint64        // the sequence number of the last command or input that the server has taken
	spawns   ecs.Entity    // how many stable ids have been given out
	presses  pressCount
}

// A pressCount follows which presses the server has run. It takes a pile of them at once, but runs one in each tick.
type pressCount struct {
	ran   uint64 // the presses of the inputs up to this sequence number have run
	next  uint64 // what ran becomes after the wait
	waits int    // in frames, since presses stand still while the client is away
}

// noteFrame takes the sequence number of the last input that the server has taken, and how many ticks of presses it owes.
func (c *pressCount) noteFrame(taken uint64, owed int) {
	if c.waits--; owed == 0 {
		*c = pressCount{ran: taken, next: taken}
	} else if c.waits <= 0 {
		*c = pressCount{ran: c.next, next: taken, waits: owed}
	}
}

// noteFrame takes a frame's tick, the sequence number of the last command or input that the server has taken by then,
// and how many ticks of presses it owes.
func (l *ledger) noteFrame(tick, taken uint64, owed int) {
	l.ran = max(l.ran, taken)
	l.presses.noteFrame(l.ran, owed)
	late := false // Input runs in order, so a late press holds up all that follow.
	for i := range l.expected {
		if x := &l.expected[i]; x.press > l.presses.ran {
			late = late || x.late || x.tick <= tick
			x.late = late || x.press <= l.ran // The server takes a press early if its stamp is too far ahead.
		}
	}
}

// beginReplay is called after a rollback. An expectation that is no longer produced has been refused. It is kept
// for a while all the same, since it comes back if it was merely late. One whose command or press ran long ago is
// dropped at once: the server's notification was lost, and a later one must not be taken for it.
func (l *ledger) beginReplay(confirmed uint64) {
	l.expected = slices.DeleteFunc(l.expected, func(x expectation) bool {
		mayBeLate := x.command > l.ran || x.press > l.presses.ran || x.produced && x.command == 0 && x.press == 0
		return !mayBeLate && x.tick+l.slack < confirmed
	})
	for i := range l.expected {
		x := &l.expected[i]
		if x.late = x.late && (x.produced || x.press > l.presses.ran); x.produced {
			x.tick, x.produced = max(x.tick, confirmed), false // What is late can come no earlier than now.
		}
	}
}

// isOverdue reports whether the latest run has produced something in a confirmed tick that the server has not.
func (l *ledger) isOverdue(confirmed uint64) bool {
	return slices.ContainsFunc(l.expected, func(x expectation) bool { return x.produced && x.tick <= confirmed })
}

// predict notes what a predicted tick has produced. It returns the stable id, and whether the player has yet to be
// shown the thing. With mustBeNew, an earlier run of a system or a handler can have produced it only if it is late.
func (l *ledger) predict(c cause, tick, press uint64, mustBeNew bool) (id ecs.Entity, isNew bool) {
	i := l.find(c, tick, false)
	if isNew = i < 0 || mustBeNew && c.command == 0 && !l.expected[i].late; isNew {
		if c.isSpawn {
			l.spawns++
			id = firstSpawnID + l.spawns
		}
		i, l.expected = len(l.expected), append(l.expected, expectation{cause: c, id: id, press: press})
	}
	x := &l.expected[i]
	x.tick, x.produced, x.press = tick, true, max(x.press, press)
	return x.id, isNew
}

// confirm settles what the server has produced. It reports false if the client has not predicted that.
func (l *ledger) confirm(c cause, tick uint64) (id ecs.Entity, expected bool) {
	i := l.find(c, tick, true)
	if i < 0 {
		return ecs.None, false
	}
	id = l.expected[i].id
	l.expected = slices.Delete(l.expected, i, i+1)
	return id, true
}

// find returns the place of the first expectation of this cause that is late or of this tick, or else of the first in
// a tick nearby, or else -1.
// A command runs once, so its tick does not matter. Nor does it matter how late the server is with what
// the latest run has produced, since no replay may have come in between, or how early it is with a press,
// since it does not wait for a stamp that is too far ahead.
func (l *ledger) find(c cause, tick uint64, evenIfProduced bool) int {
	nearby := -1
	for i := range l.expected {
		switch x := &l.expected[i]; {
		case x.produced && !evenIfProduced || x.cause != c:
		case x.tick == tick || x.late:
			return i
		case nearby >= 0:
		case c.command != 0, max(x.tick, tick)-min(x.tick, tick) <= l.slack,
			x.produced && (x.tick < tick || x.press != 0):
			nearby = i
		}
	}
	return nearby
}

// identities maps the ids of the replica and of the predicted world to stable ids.
type identities struct {
	local     map[ecs.Entity]ecs.Entity // the stable ids of the spawns of the latest run
	confirmed map[ecs.Entity]ecs.Entity // the stable ids of the server's spawns that were predicted
	servers   map[ecs.Entity]ecs.Entity // the reverse of confirmed
}

func newIdentities() identities {
	return identities{map[ecs.Entity]ecs.Entity{}, map[ecs.Entity]ecs.Entity{}, map[ecs.Entity]ecs.Entity{}}
}

// ID returns the stable id of an entity of the replica or of the predicted world. That is the entity itself, unless
// its spawn has been predicted.
func (ids *identities) ID(e ecs.Entity) ecs.Entity {
	known := ids.confirmed
	if isLocal(e) {
		known = ids.local
	}
	if id, has := known[e]; has {
		return id
	}
	return e
}

// server returns the server's id for a stable id, or None if the spawn is not confirmed.
func (ids *identities) server(id ecs.Entity) ecs.Entity {
	if isLocal(id) {
		return ids.servers[id]
	}
	return id
}

func (ids *identities) join(server, id ecs.Entity) {
	ids.confirmed[server], ids.servers[id] = id, server
}

func (ids *identities) forget(server ecs.Entity) {
	delete(ids.servers, ids.confirmed[server])
	delete(ids.confirmed, server)
}
