package repair

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// headerBytes is the most that a Numbered adds to its frames.
	headerBytes = 32
	// stallAfter is how long a numbered frame may go unconfirmed before the sender returns to the stream.
	stallAfter = time.Second

	// When frames follow one another within steadyGap, each is repeated with the next. Otherwise a frame is repeated
	// by itself after repeatPause. The stream announces it markPause after the last repeat.
	steadyGap   = 60 * time.Millisecond
	repeatPause = 20 * time.Millisecond
	markPause   = 60 * time.Millisecond
)

// A sender writes the frames of one direction, either bare on the stream or numbered.
type sender struct {
	conn transport.DatagramConn
	policy
	next    uint64       // the number of the next frame
	serial  uint64       // the serial of the last datagram
	receipt wire.Receipt // the last that the peer has sent
	buffer  []byte

	lost        uint64    // the transport's count of lost packets at the last look
	announcedAt time.Time // when the peer was last told of loss

	numbering bool
	// Numbering may begin again once the peer has the frames before bareFrom, and a datagram after bareSerial.
	bareFrom, bareSerial uint64

	kept      []keptFrame // the numbered frames just before next that the peer has not confirmed
	keptBytes int

	wroteAt time.Time
	gap     time.Duration // the usual time between two frames
	repeats int           // how many more datagrams should carry the last frame
	idleAt  time.Time     // when to repeat or announce the last frame if no other follows, or zero
}

type keptFrame struct {
	data     []byte
	sentAt   time.Time
	streamed bool // The frame is on the stream, and so cannot be lost.
}

func (s *sender) write(frame []byte) error {
	if err := s.announceLoss(); err != nil {
		return err
	}
	isLossy := s.isLossy()
	if isLossy && !s.numbering {
		s.probe()
	}
	if s.numbering {
		now := time.Now()
		isStalled := len(s.kept) > 0 && now.Sub(s.kept[0].sentAt) > stallAfter
		if isStalled {
			s.stall(now)
		} else if isLossy && s.next-s.receipt.Have < windowFrames && s.keptBytes+len(frame) <= windowBytes {
			return s.writeNumbered(frame, now)
		}
		if err := s.stopNumbering(); err != nil {
			return err
		}
	}
	s.next++
	return s.conn.WriteFrame(frame)
}

// announceLoss tells the peer if the transport has lost a packet. The peer then listens for datagrams, and sends
// its own: a browser has no count of lost packets to go by.
func (s *sender) announceLoss() error {
	if s.next == 0 { // Nothing may come before the Welcome.
		return nil
	}
	before := s.lost
	if s.lost = s.conn.Lost(); s.lost <= before {
		return nil
	}
	if s.lossAt = time.Now(); s.lossAt.Sub(s.announcedAt) < lossMemory/2 {
		return nil
	}
	s.announcedAt = s.lossAt
	return s.conn.WriteFrame([]byte{byte(wire.TypeLossy)})
}

// probe begins numbering if the peer's receipt allows it, and otherwise asks for a receipt from time to time.
func (s *sender) probe() {
	r := s.receipt
	s.numbering = r.Serial > s.bareSerial && r.Have >= s.bareFrom && s.next-r.Have < windowFrames/2
	if !s.numbering && s.next > 0 && s.takeProbe(time.Now(), s.serial-max(r.Serial, s.bareSerial)) {
		s.sendDatagram(wire.Numbered{})
	}
}

// stopNumbering puts all that may be missing on the stream, so that bare frames or the stream's end can follow.
func (s *sender) stopNumbering() error {
	err := s.stream(s.next)
	s.numbering, s.bareFrom, s.bareSerial = false, s.next+1, s.serial
	s.kept, s.keptBytes, s.idleAt = nil, 0, time.Time{}
	return err
}

func (s *sender) writeNumbered(frame []byte, now time.Time) error {
	isLarge := 2*len(frame)+headerBytes > s.conn.MaxDatagram() // A datagram that cannot repeat is no better than the stream.
	s.kept = append(s.kept, keptFrame{slices.Clone(frame), now, isLarge})
	s.next, s.keptBytes = s.next+1, s.keptBytes+len(frame)
	s.gap, s.wroteAt = s.gap+(min(now.Sub(s.wroteAt), 4*steadyGap)-s.gap)/4, now
	if isLarge {
		s.idleAt = time.Time{}
		return s.writeToStream(s.next-1, frame)
	}
	s.repeats = s.copies()
	s.sendNewest(now)
	if s.gap < steadyGap {
		s.idleAt = now.Add(max(s.gap*3/2, s.idleAt.Sub(now)))
	}
	return nil
}

// sendNewest sends the last frame in a datagram, with those before it that are to be repeated and that fit.
func (s *sender) sendNewest(now time.Time) {
	var frames [wire.MaxNumberedFrames][]byte
	count, space := 0, s.conn.MaxDatagram()-headerBytes
	for _, f := range slices.Backward(s.kept) {
		if space -= len(f.data); space < 0 || f.streamed || count == s.copies() {
			break
		}
		count++
		frames[len(frames)-count] = f.data
	}
	s.sendDatagram(wire.Numbered{First: s.next - uint64(count), Frames: frames[len(frames)-count:]})
	if s.repeats--; s.repeats > 0 {
		s.idleAt = now.Add(repeatPause)
	} else {
		s.idleAt = now.Add(markPause)
	}
}

// followUp makes sure that the last frame arrives although no frame has followed it.
func (s *sender) followUp(now time.Time) error {
	if s.idleAt.IsZero() || now.Before(s.idleAt) {
		return nil
	}
	switch s.idleAt = (time.Time{}); {
	case len(s.kept) == 0:
	case s.repeats > 0:
		s.sendNewest(now)
	default:
		return s.writeToStream(s.next)
	}
	return nil
}

// takeReceipt forgets the frames that have arrived, and repairs those that the peer wants.
func (s *sender) takeReceipt(r wire.Receipt) error {
	last := s.receipt
	if r.Have < last.Have || r.Have > s.next || r.Serial < last.Serial || r.Serial > s.serial || r.Datagrams < last.Datagrams {
		return fmt.Errorf("%w: the receipt %+v does not fit what was sent", wire.ErrMalformed, r)
	}
	s.measure(last, r)
	s.receipt = r
	for uint64(len(s.kept)) > s.next-r.Have {
		s.keptBytes -= len(s.kept[0].data)
		s.kept[0], s.kept = keptFrame{}, s.kept[1:]
	}
	return s.stream(r.Want)
}

// stream puts the kept frames before a number on the stream, each at most once.
func (s *sender) stream(before uint64) error {
	first := s.next - uint64(len(s.kept))
	for i := range s.kept {
		if f, number := &s.kept[i], first+uint64(i); number < before && !f.streamed {
			f.streamed = true
			if err := s.writeToStream(number, f.data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sender) writeToStream(first uint64, frames ...[]byte) error {
	s.buffer = wire.Numbered{First: first, Frames: frames}.Append(s.buffer[:0])
	return s.conn.WriteFrame(s.buffer)
}

func (s *sender) sendDatagram(n wire.Numbered) {
	s.serial++
	n.Serial = s.serial
	s.buffer = n.Append(s.buffer[:0])
	s.conn.SendDatagram(s.buffer)
}
