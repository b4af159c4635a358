package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/systems/visibility"
)

// personalFeed is the number by which a client knows its own feed.
const personalFeed = 0

// checksumTurns is how many different ticks clients' checksums are spread over, so that no single
// tick has to compute them all. With more turns, shared feeds would be summed in nearly every tick.
const checksumTurns = 8

// A client skips about one checksum for every itemsPerChecksum items in the lists of its personal feed. The hash
// cannot be shared between clients, so the chunks of a map would otherwise cost more than the rest of a tick.
const itemsPerChecksum = 4096

// Viewer tracks what one client holds. It starts empty, and its client must get every tick's
// sections from then on. To send a keyframe, make a new Viewer.
type Viewer struct {
	feed
	player            ecs.Entity
	view              *visibility.View
	checksumAt        uint64 // the tick, modulo delta.ChecksumTicks, in which this client gets a checksum
	whole             bool
	summedAt, nextSum uint64 // the tick of the last checksum, and the earliest tick for the next
	pacer             pacer
	opened            []openFeed // by the id of a shard's original feed; the zero value while the feed is closed
	count             uint32     // the highest feed number given out

	// These are the shared feeds that AppendSections has yet to open, and the bytes that it may
	// still spend on them.
	neverHidden, hiddenBefore []*sharedFeed
	bytesLeft                 int

	overlaid, wasOverlaid []ecs.Entity

	isExact   bool   // SendExact was called.
	wasHidden []bool // by the id of a shard's original feed; kept only if isExact

	// This is the personal feed's block and checksum for the tick preparedAt.
	block      []byte
	sum        uint32
	preparedAt uint64
}

// An openFeed is a shared feed that a client holds.
type openFeed struct {
	feed   *sharedFeed
	number uint32 // the number by which the client knows the feed
}

// NewViewer returns the state of a client that holds nothing.
func (e *Encoder) NewViewer(player ecs.Entity) *Viewer {
	viewer := &Viewer{player: player, view: e.views.Of(player), checksumAt: uint64((player.Index()-1)%checksumTurns) * (delta.ChecksumTicks / checksumTurns)}
	viewer.feed = feed{Encoder: e, policy: viewer}
	viewer.pacer.ahead = e.newViewers
	e.newViewers++
	return viewer
}

// Whole reports whether the client has been sent its entire view.
func (v *Viewer) Whole() bool { return v.whole }

// AppendSections appends this tick's sections. Until the viewer is whole, it opens further feeds
// only while their snapshots add up to less than maxBytes. Updates do not count against that limit,
// or in a busy world the last feeds would never be opened.
func (v *Viewer) AppendSections(dst []byte, maxBytes int) []byte {
	v.opened = append(v.opened, make([]openFeed, len(v.shared)-len(v.opened))...)
	dst, v.bytesLeft = v.appendUpdates(dst), maxBytes
	dst, isDone := v.appendSnapshots(dst)
	if isDone {
		dst, isDone = v.appendEditions(dst)
	}
	if personal := len(v.view.Personal()); !isDone || !v.whole && personal > 0 && (maxBytes <= 0 || !v.pacer.afford(personal)) {
		return dst
	}
	return v.appendPersonal(dst)
}

// appendUpdates appends the changes of the shared feeds that are open, and lists the feeds that are
// yet to be opened in neverHidden and hiddenBefore.
func (v *Viewer) appendUpdates(dst []byte) []byte {
	v.neverHidden, v.hiddenBefore = v.neverHidden[:0], v.hiddenBefore[:0]
	for _, f := range v.shared {
		switch open, hidden := &v.opened[f.id], v.view.Hidden(f.store); {
		case open.feed != nil && hidden:
			dst, *open = wire.AppendSection(dst, open.number, wire.SectionClose, nil), openFeed{}
		case open.feed != nil:
			for open.feed.successor != nil {
				open.feed = open.feed.successor
			}
			if open.feed.sentAt = v.tick; len(open.feed.block) > 0 {
				dst = wire.AppendSection(dst, open.number, wire.SectionUpdate, open.feed.block)
				v.meter.charge(open.feed.groups)
			}
		case hidden || len(f.roster) == 0:
		case v.views.EverHidden(f.store):
			v.hiddenBefore = append(v.hiddenBefore, f)
		default:
			v.neverHidden = append(v.neverHidden, f)
		}
	}
	return dst
}

func (v *Viewer) appendSnapshots(dst []byte) (_ []byte, isDone bool) {
	isDone = true
	for _, f := range v.neverHidden {
		if v.whole || v.bytesLeft > 0 && v.budget.afford(f) {
			dst = v.appendOpening(dst, f)
		} else {
			isDone = false
		}
	}
	return dst, isDone
}

func (v *Viewer) appendEditions(dst []byte) (_ []byte, isDone bool) {
	v.pacer.earn()
	for _, f := range v.hiddenBefore {
		if !v.whole && (v.bytesLeft <= 0 || !v.pacer.afford(len(f.roster))) {
			return dst, false
		}
		dst = v.appendOpening(dst, f.editionOnce())
	}
	return dst, true
}

func (v *Viewer) appendOpening(dst []byte, f *sharedFeed) []byte {
	v.count++
	v.opened[f.original.id], f.sentAt = openFeed{f, v.count}, v.tick
	v.bytesLeft -= len(f.snapshotOnce())
	return wire.AppendSection(dst, v.count, wire.SectionOpen, f.snapshotOnce())
}

func (v *Viewer) appendPersonal(dst []byte) []byte {
	if v.preparedAt != v.tick {
		v.prepare(v.spaceOf(0))
	}
	if len(v.block) == 0 {
		return dst
	}
	v.meter.charge(v.groups)
	return wire.AppendSection(dst, personalFeed, wire.SectionUpdate, v.block)
}

// prepare encodes the viewer's personal feed. For a whole viewer it writes no shared state, so such
// viewers can be prepared in parallel.
func (v *Viewer) prepare(space *workspace) {
	v.space, v.preparedAt = space, v.tick
	entries := v.view.Changes()
	if !v.whole {
		entries = v.view.Personal()
	}
	space.touched = space.touched[:0]
	for _, entry := range entries {
		space.touched = append(space.touched, entry.Entity)
	}
	if v.refsStale || !v.whole {
		v.wasOverlaid, v.overlaid = v.overlaid, v.secrets.overlaid(v.wasOverlaid, v.view)
		if !slices.Equal(v.wasOverlaid, v.overlaid) {
			space.touched = append(append(space.touched, v.wasOverlaid...), v.overlaid...)
		}
	}
	if v.isExact {
		space.touched = v.appendNeeded(space.touched)
	}
	v.whole = true
	start := len(space.blocks)
	space.blocks = v.encode(space.blocks, space.touched, &v.restructured)
	if v.block = space.blocks[start:]; v.isChecksumDue() {
		v.sum, v.summedAt = v.checksum(), v.tick
		usual := uint64(v.listItems() / itemsPerChecksum)
		spread := (uint64(v.player.Index()) + v.tick/delta.ChecksumTicks) % (usual + 1) // Clients take turns.
		v.nextSum = v.tick + (1+usual/2+spread)*delta.ChecksumTicks
	}
}

func (v *Viewer) isChecksumDue() bool {
	return v.tick%delta.ChecksumTicks == v.checksumAt && (v.tick >= v.nextSum || v.tick == v.summedAt)
}

func (v *Viewer) admit(e ecs.Entity) (member, bool) {
	m := member{entity: e, audiences: v.view.Access(e)}
	if v.isExact && m.audiences != 0 {
		m.need = v.exact.needs[e].of(v.player)
	}
	if v.views.Common(e) {
		m.audiences &^= 1 << ecs.SendAll // A shared feed carries the public channels.
	}
	_, m.overlaid = slices.BinarySearch(v.overlaid, e)
	return m, m.audiences != 0 || m.overlaid || m.need != need{}
}

func (v *Viewer) shows(channel *delta.Channel, _ uint32, target ecs.Entity) bool {
	return v.view.Sees(target) && (!channel.Overlay || !v.views.Public(target))
}

// Checksum returns the checksum of all that the client holds, if this tick carries one.
func (v *Viewer) Checksum() (sum uint32, isDue bool) {
	if !v.isChecksumDue() {
		return 0, false
	}
	for _, open := range v.opened {
		if open.feed != nil {
			sum += open.feed.checksumOnce()
		}
	}
	return sum + v.sum, true
}
