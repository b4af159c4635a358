package systems

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems/outbox"
)

// These limit an outbox, which grows for as long as the database or a service is down.
const (
	maxOutboxEntries = 100_000
	maxOutboxMiB     = 64
)

// ErrOutboxFull is the cause when a room refuses a score, a call, a ban, a move or a new room, because too many wait.
var ErrOutboxFull = errors.New("too much is waiting to leave the room")

// An outboxQueue holds the entries that wait to leave a room, in order of their numbers.
type outboxQueue struct {
	sim *Simulation
	run uint64 // the first half of each new key

	slots      []outboxSlot
	len, bytes int    // of the entries that are not removed
	made       uint64 // the number of the latest entry
	lastUrgent uint64 // the number of the latest entry for which a player waits
}

// An outboxSlot holds an entry. A removed entry keeps its slot for a while, with no Action, so that removing is cheap.
type outboxSlot struct {
	outbox.Entry
	bytes int
}

// checkSpace returns an error if the game may not add an entry now.
func (q *outboxQueue) checkSpace() error {
	switch {
	case q.sim.world.Frozen():
		return ecs.ErrFrozen
	case q.sim.linked.commands == nil:
		return errors.New("the room has not started: do it in OnStart")
	case q.len >= maxOutboxEntries || q.bytes >= maxOutboxMiB<<20:
		return fmt.Errorf("%w: the limit is %d entries or %d MiB", ErrOutboxFull, maxOutboxEntries, maxOutboxMiB)
	}
	return nil
}

// add adds an entry, whatever the limits say.
func (q *outboxQueue) add(action outbox.Action) outbox.Key {
	ecs.Remember(q.sim.world.Journal(), q)
	q.made++
	key := outbox.Key{Run: q.run, Number: q.made}
	q.put(outbox.Entry{Key: key, Action: action})
	return key
}

func (q *outboxQueue) put(e outbox.Entry) {
	var buffer [256]byte
	slot := outboxSlot{e, len(e.Append(buffer[:0]))}
	q.slots, q.len, q.bytes = append(q.slots, slot), q.len+1, q.bytes+slot.bytes
	switch e.Action.(type) {
	case outbox.Create, outbox.Move, outbox.Release, outbox.Ban:
		q.lastUrgent = e.Key.Number
	}
}

// find returns the slot of an entry, or nil if the entry is not waiting.
func (q *outboxQueue) find(key outbox.Key) *outboxSlot {
	i, found := slices.BinarySearchFunc(q.slots, key.Number, func(s outboxSlot, n uint64) int { return cmp.Compare(s.Key.Number, n) })
	if !found || q.slots[i].Key != key || q.slots[i].Action == nil {
		return nil
	}
	return &q.slots[i]
}

// remove takes an entry out of the queue, if it is waiting.
func (q *outboxQueue) remove(key outbox.Key) {
	slot := q.find(key)
	if slot == nil {
		return
	}
	slot.Action, q.len, q.bytes = nil, q.len-1, q.bytes-slot.bytes
	if len(q.slots) > 2*q.len {
		q.slots = slices.DeleteFunc(q.slots, func(s outboxSlot) bool { return s.Action == nil })
	}
}

// entries returns a new list of the waiting entries.
func (q *outboxQueue) entries() []outbox.Entry {
	entries := slices.Grow([]outbox.Entry(nil), q.len)
	for _, slot := range q.slots {
		if slot.Action != nil {
			entries = append(entries, slot.Entry)
		}
	}
	return entries
}

// isReleasing reports whether the Release of a hold is waiting.
func (q *outboxQueue) isReleasing(hold string) bool {
	return slices.ContainsFunc(q.slots, func(s outboxSlot) bool {
		release, is := s.Action.(outbox.Release)
		return is && release.Hold == hold
	})
}

func (q *outboxQueue) appendState(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(dst, q.made), q.len)
	for _, slot := range q.slots {
		if slot.Action != nil {
			dst = slot.Append(dst)
		}
	}
	return dst
}

func (q *outboxQueue) readState(in *pack.Reader) {
	var previous uint64
	q.made = in.Uint()
	for range in.Items {
		e := outbox.ReadEntry(in)
		if e.Key.Number <= previous || e.Key.Number > q.made {
			in.Fail("the entries of the outbox are out of order")
		}
		if previous = e.Key.Number; in.Err == nil {
			q.put(e)
		}
	}
}
