package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/netsync/delta"
	"github.com/tickwire/tickwire/internal/view"
	"github.com/tickwire/tickwire/internal/wire"
)

// personalFeed is the number that a client knows its own feed by.
const personalFeed = 0

// checksumTurns spreads clients' checksums over several ticks, so that no one tick
// has them all. With more turns, shared feeds would be summed in nearly every tick.
const checksumTurns = 8

// An allowance bounds what one tick spends on clients that are not yet whole.
type allowance struct {
	entities int // to encode into snapshots
	bytes    int // of snapshots to hand out
}

var fullAllowance = allowance{entities: shardSize, bytes: 16 << 20}

// Viewer is what one client holds. It starts empty, and must get every tick's
// sections from then on. A keyframe is a new Viewer.
type Viewer struct {
	feed
	view       *view.View
	checksumAt uint64 // which tick of each ChecksumTicks carries one
	whole      bool
	opened     []uint32 // by shared feed's id: the client's number for it, or 0 while it is closed
	count      uint32   // the highest number given out

	overlaid, wasOverlaid []ecs.Entity

	// What its own feed has to say in the tick preparedAt.
	block      []byte
	sum        uint32
	preparedAt uint64
}

// NewViewer returns the state of a client that holds nothing.
func (e *Encoder) NewViewer(player ecs.Entity) *Viewer {
	viewer := &Viewer{view: e.views.Of(player), checksumAt: uint64((player.Index()-1)%checksumTurns) * (delta.ChecksumTicks / checksumTurns)}
	viewer.feed = feed{Encoder: e, policy: viewer}
	return viewer
}

// Whole reports whether the client has been sent its entire view.
func (v *Viewer) Whole() bool { return v.whole }

// AppendSections appends this tick's sections. Until the viewer is whole, it
// starts on further feeds only while their snapshots add up to less than room bytes.
// Updates do not count, or a busy world would keep the last feeds out for ever.
func (v *Viewer) AppendSections(dst []byte, room int) []byte {
	left, waiting := room, false
	v.opened = append(v.opened, make([]uint32, len(v.shared)-len(v.opened))...)
	for _, f := range v.shared {
		switch number, hidden := &v.opened[f.id], v.view.Hidden(f.store); {
		case *number != 0 && hidden:
			dst, *number = wire.AppendSection(dst, *number, wire.SectionClose, nil), 0
		case *number != 0 && len(f.block) > 0:
			dst = wire.AppendSection(dst, *number, wire.SectionUpdate, f.block)
			v.meter.charge(f.groups)
		case *number != 0 || hidden || len(f.roster) == 0:
		case v.whole || left > 0 && v.afford(f):
			v.count++
			left -= len(f.snapshotOnce())
			dst, *number = wire.AppendSection(dst, v.count, wire.SectionOpen, f.snapshotOnce()), v.count
		default:
			waiting = true
		}
	}
	if waiting || !v.whole && (room <= 0 || v.allowance.entities <= 0) && len(v.view.Personal()) > 0 {
		return dst
	}
	return v.appendPersonal(dst)
}

// afford charges a snapshot to the tick's allowance, unless that is used up.
func (v *Viewer) afford(f *sharedFeed) bool {
	a := &v.allowance
	if a.bytes <= 0 || f.snapshot == nil && a.entities <= 0 {
		return false
	}
	if f.snapshot == nil {
		a.entities -= len(f.roster)
	}
	a.bytes -= len(f.snapshotOnce())
	return true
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

// prepare encodes the viewer's own feed. If the viewer is whole, that changes nothing that others share.
func (v *Viewer) prepare(space *workspace) {
	v.space, v.preparedAt = space, v.tick
	entries := v.view.Changes()
	if !v.whole {
		entries = v.view.Personal()
		v.allowance.entities -= len(entries)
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
	v.whole = true
	start := len(space.blocks)
	space.blocks = v.encode(space.blocks, space.touched, &v.restructured)
	if v.block = space.blocks[start:]; v.isChecksumDue() {
		v.sum = v.checksum()
	}
}

func (v *Viewer) isChecksumDue() bool { return v.tick%delta.ChecksumTicks == v.checksumAt }

func (v *Viewer) admit(e ecs.Entity) (member, bool) {
	m := member{entity: e, guest: v.views.Common(e)}
	access := v.view.Access(e)
	for _, audience := range [...]ecs.Audience{ecs.SendAll, ecs.SendOwner, ecs.SendTeam} {
		if access.Reads(audience) && (audience != ecs.SendAll || !m.guest) {
			m.audiences |= 1 << audience
		}
	}
	_, m.overlaid = slices.BinarySearch(v.overlaid, e)
	return m, m.audiences != 0 || m.overlaid
}

func (v *Viewer) shows(channel *delta.Channel, _ uint32, target ecs.Entity) bool {
	return v.view.Sees(target) && (!channel.Overlay || !v.views.Public(target))
}

// Checksum returns the checksum of all that the client holds, if this tick carries one.
func (v *Viewer) Checksum() (sum uint32, isDue bool) {
	if !v.isChecksumDue() {
		return 0, false
	}
	for _, f := range v.shared {
		if v.opened[f.id] != 0 {
			sum += f.checksumOnce()
		}
	}
	return sum + v.sum, true
}
