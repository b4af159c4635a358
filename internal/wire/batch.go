package wire

// A batch holds all that a client gets for one tick. It carries no tick number, since its tick follows that of the
// previous frame:
//
//	byte      TypeBatch
//	byte      flags
//	varint    if flagCommands: the last command that this state includes
//	          if flagRefusals: a count, and each command's number and reason
//	          if flagNotifications: how many were dropped, and a block of the others
//	4 bytes   if flagChecksum
//	          if flagTiming: see Timing
//	          if flagEffects: a count, and each Effect
//	sections  to the end: a varint of feed * 4 + kind, and unless it closes the feed, a block
//
// A keyframe is a batch that replaces all that the client holds. Between its type and its flags come
// the room's epoch, the tick, and the catalog's block.

import (
	"encoding/binary"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

const (
	flagCommands byte = 1 << iota
	flagRefusals
	flagNotifications
	flagChecksum
	flagPartial
	flagWantsAck
	flagTiming
	flagEffects
)

// maxTick bounds a keyframe's tick, so that a client can count ahead of it without overflow.
const maxTick = 1 << 53

// Header is the part of a batch before its sections.
type Header struct {
	Partial     bool   // The keyframe has not yet brought the whole view; later batches bring the rest.
	WantsAck    bool   // The server waits for an Ack of this tick.
	Commands    uint64 // the last command that has run, or 0 if unchanged; commands up to it succeeded unless refused
	Refusals    []Refusal
	Dropped     uint64 // how many notifications the client has missed since its last frame
	HasChecksum bool
	Checksum    uint32
	Timing      Timing
	Effects     []Effect
}

// Refusal is why a command did not succeed.
type Refusal struct {
	Sequence uint64
	Reason   string
}

// AppendNotification appends one notification, for a batch's block of notifications.
func AppendNotification(dst []byte, n payload.Notification) []byte {
	return payload.Append(pack.AppendUint(pack.AppendText(dst, n.Name), n.Entity), n.Data)
}

// SectionKind says what a section does to its feed.
type SectionKind uint8

// These are the kinds of section.
const (
	SectionUpdate SectionKind = iota
	SectionOpen               // The section opens a new, empty feed, and updates it.
	SectionClose              // Everything in the feed leaves the view.
)

// Section is one feed's part of a batch; docs/protocol.md explains feeds.
type Section struct {
	Feed uint32
	Kind SectionKind
	Body []byte
}

// AppendSection appends a section. Its block is nil for SectionClose.
func AppendSection(dst []byte, feed uint32, kind SectionKind, block []byte) []byte {
	return append(pack.AppendUint(dst, uint64(feed)<<2|uint64(kind)), block...)
}

// AppendKeyframe starts a keyframe. Call Header.Append next.
func AppendKeyframe(dst []byte, epoch, tick uint64, catalog []byte) []byte {
	return append(pack.AppendUint(pack.AppendUint(append(dst, byte(TypeKeyframe)), epoch), tick), catalog...)
}

// AppendBatch starts a batch. Call Header.Append next.
func AppendBatch(dst []byte) []byte { return append(dst, byte(TypeBatch)) }

// Append appends the header, with the block of the tick's notifications if there
// are any. The sections follow.
func (h *Header) Append(dst, notifications []byte) []byte {
	notifies := len(notifications) > 0 || h.Dropped > 0
	dst = append(dst, bitIf(h.Commands > 0, flagCommands)|bitIf(len(h.Refusals) > 0, flagRefusals)|
		bitIf(notifies, flagNotifications)|bitIf(h.HasChecksum, flagChecksum)|
		bitIf(h.Partial, flagPartial)|bitIf(h.WantsAck, flagWantsAck)|bitIf(h.Timing != Timing{}, flagTiming)|
		bitIf(len(h.Effects) > 0, flagEffects))
	if h.Commands > 0 {
		dst = pack.AppendUint(dst, h.Commands)
	}
	if len(h.Refusals) > 0 {
		dst = pack.AppendUint(dst, len(h.Refusals))
		for _, refusal := range h.Refusals {
			dst = pack.AppendText(pack.AppendUint(dst, refusal.Sequence), refusal.Reason)
		}
	}
	if notifies {
		if dst = append(pack.AppendUint(dst, h.Dropped), notifications...); len(notifications) == 0 {
			dst = append(dst, 0) // an empty block
		}
	}
	if h.HasChecksum {
		dst = binary.LittleEndian.AppendUint32(dst, h.Checksum)
	}
	if h.Timing != (Timing{}) {
		dst = h.Timing.append(dst)
	}
	if len(h.Effects) > 0 {
		dst = appendEffects(dst, h.Effects)
	}
	return dst
}

// Batch is a parsed batch or keyframe.
type Batch struct {
	Header
	Notifications []payload.Notification
	Sections      []Section

	// Only a keyframe sets these.
	Catalog     *Catalog
	Epoch, Tick uint64

	// MaxUnpacked, if set before Parse, limits the total size that the frame's compressed blocks may
	// unpack to. The limit is never above MaxServerFrameBytes.
	MaxUnpacked int
}

// Parse reads a frame into b, reusing its slices. Sections may point into the frame.
func (b *Batch) Parse(frame []byte) error {
	clear(b.Sections) // Otherwise a keyframe's large sections would stay in memory.
	*b = Batch{
		Header: Header{Refusals: b.Refusals[:0]}, Notifications: b.Notifications[:0], Sections: b.Sections[:0],
		MaxUnpacked: b.MaxUnpacked,
	}
	p := parserOf(frame)
	p.maxUnpacked = MaxServerFrameBytes
	if b.MaxUnpacked > 0 {
		p.maxUnpacked = min(p.maxUnpacked, uint64(b.MaxUnpacked))
	}
	switch kind := Type(p.Byte()); kind {
	case TypeBatch:
	case TypeKeyframe:
		if b.Epoch, b.Tick = p.Uint(), p.Uint(); b.Tick > maxTick {
			p.Fail("its tick is %d, and the limit is %d", b.Tick, uint64(maxTick))
		}
		if data := p.block(); p.Err == nil {
			if b.Catalog, p.Err = parseCatalog(data); p.Err != nil {
				return p.Err
			}
		}
	default:
		p.Fail("it has type %d where a batch is due", kind)
	}
	b.parseHeader(p)
	for len(p.Rest) > 0 {
		head := p.Uint()
		section := Section{Feed: uint32(head >> 2), Kind: SectionKind(head & 3)}
		if section.Kind > SectionClose || head>>34 != 0 {
			p.Fail("a section has the unknown head %d", head)
		} else if section.Kind != SectionClose {
			section.Body = p.block()
		}
		b.Sections = append(b.Sections, section)
	}
	return p.Err
}

// parseHeader returns how many bytes of the frame follow the place of the checksum.
func (b *Batch) parseHeader(p *parser) (afterChecksum int) {
	flags := p.Byte()
	b.Partial, b.WantsAck, b.HasChecksum = flags&flagPartial != 0, flags&flagWantsAck != 0, flags&flagChecksum != 0
	if flags&flagCommands != 0 {
		b.Commands = p.Uint()
	}
	if flags&flagRefusals != 0 {
		for range p.Items {
			b.Refusals = append(b.Refusals, Refusal{p.Uint(), p.Text()})
		}
	}
	if flags&flagNotifications != 0 {
		b.Dropped = p.Uint()
		inner := parserOf(p.block())
		for len(inner.Rest) > 0 {
			b.Notifications = append(b.Notifications, payload.Notification{Name: inner.Text(), Entity: ecs.Entity(inner.Uint()), Data: payload.Read(&inner.Reader)})
		}
		if inner.Err != nil {
			p.Rest, p.Err = nil, inner.Err
		}
	}
	if b.HasChecksum {
		if sum := p.Take(4); sum != nil {
			b.Checksum = binary.LittleEndian.Uint32(sum)
		}
	}
	afterChecksum = len(p.Rest)
	if flags&flagTiming != 0 {
		b.Timing = p.timing()
	}
	if flags&flagEffects != 0 {
		b.Effects = parseEffects(p, len(b.Notifications))
	}
	return afterChecksum
}
