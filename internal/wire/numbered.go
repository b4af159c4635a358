package wire

import "github.com/tickwire/tickwire/internal/encoding/pack"

// FeatureDatagrams lets both sides send frames in datagrams once packets get lost. See package repair.
const FeatureDatagrams = 1 << 2

// With FeatureDatagrams, both sides may send these frames. They are not numbered, and only package repair sees them.
const (
	TypeNumbered Type = 8 + iota
	TypeReceipt
	TypeLossy // The sender has lost a packet, and is about to use datagrams.
)

// Numbered is a series of consecutive frames that may arrive out of order, or more than once. Even with no frames
// it says that all frames before First have been sent.
type Numbered struct {
	Serial uint64 // counts the sender's datagrams from 1; it is 0 on the stream
	First  uint64 // the number of the first frame
	Frames [][]byte
}

// Append appends the frame.
func (n Numbered) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(append(dst, byte(TypeNumbered)), n.Serial), n.First)
	for _, frame := range n.Frames {
		dst = pack.AppendText(dst, frame)
	}
	return dst
}

// MaxNumberedFrames is the most frames in one Numbered.
const MaxNumberedFrames = 3

// ParseNumbered reads a Numbered, whose frames then point into data.
func ParseNumbered(data []byte) (Numbered, error) {
	p := newParser(data, TypeNumbered)
	n := Numbered{Serial: p.Uint(), First: p.Uint()}
	for len(p.Rest) > 0 && len(n.Frames) < MaxNumberedFrames {
		n.Frames = append(n.Frames, p.Bytes())
	}
	return n, p.Finish()
}

// Receipt tells the sender of Numbered frames what has arrived. Each Receipt includes all that earlier ones said.
type Receipt struct {
	Have      uint64 // All frames before this number have arrived.
	Want      uint64 // The frames from Have up to this number, which is not included, are wanted on the stream.
	Serial    uint64 // the highest serial among the datagrams that have arrived
	Datagrams uint64 // how many datagrams have arrived
}

// Append appends the frame.
func (r Receipt) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(append(dst, byte(TypeReceipt)), r.Have), r.Want)
	return pack.AppendUint(pack.AppendUint(dst, r.Serial), r.Datagrams)
}

// ParseReceipt reads a Receipt.
func ParseReceipt(frame []byte) (Receipt, error) {
	p := newParser(frame, TypeReceipt)
	r := Receipt{p.Uint(), p.Uint(), p.Uint(), p.Uint()}
	return r, p.Finish()
}
