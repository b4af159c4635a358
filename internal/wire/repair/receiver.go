package repair

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

// A sender has at most this many numbered frames and bytes unconfirmed, so a receiver never holds more out of order.
const (
	windowFrames = 256
	windowBytes  = 64 << 10
)

// receiptInterval is the pause between two receipts, unless a frame is missing.
const receiptInterval = 250 * time.Millisecond

// A receiver puts the frames of one direction in order.
type receiver struct {
	ready      [][]byte          // the frames that are next in order, and have not been read
	early      map[uint64][]byte // by number, the frames that wait for a missing one
	earlyBytes int
	known      uint64 // All frames before this number have arrived, or have been asked for.

	receipt     wire.Receipt
	owesReceipt bool
	receiptAt   time.Time // the earliest time for the next receipt
}

// takeBare takes a frame that has come on the stream without a number. Such a frame is always the next in order.
func (r *receiver) takeBare(frame []byte) {
	r.ready = append(r.ready, frame)
	r.receipt.Have++
	r.release()
}

// takeNumbered copies the frames that are new, and notes the frames before them that are missing.
func (r *receiver) takeNumbered(n wire.Numbered) error {
	if n.First > r.receipt.Have+windowFrames {
		return fmt.Errorf("%w: frame %d comes while frame %d is due", wire.ErrMalformed, n.First, r.receipt.Have)
	}
	if r.owesReceipt = true; n.Serial != 0 {
		r.receipt.Serial = max(r.receipt.Serial, n.Serial)
		r.receipt.Datagrams++
	}
	if n.First > max(r.known, r.receipt.Have) {
		r.receipt.Want, r.receiptAt = n.First, time.Time{}
	}
	r.known = max(r.known, n.First+uint64(len(n.Frames)))
	for i, frame := range n.Frames {
		number := n.First + uint64(i)
		if _, isHeld := r.early[number]; !isHeld && number >= r.receipt.Have {
			r.early[number] = slices.Clone(frame)
			r.earlyBytes += len(frame)
		}
	}
	if r.release(); r.earlyBytes > windowBytes {
		return fmt.Errorf("%w: %d bytes have come ahead of frame %d", wire.ErrMalformed, r.earlyBytes, r.receipt.Have)
	}
	return nil
}

// release makes ready the early frames that no longer wait for a missing one.
func (r *receiver) release() {
	for {
		frame, isHeld := r.early[r.receipt.Have]
		if !isHeld {
			return
		}
		delete(r.early, r.receipt.Have)
		r.ready, r.earlyBytes = append(r.ready, frame), r.earlyBytes-len(frame)
		r.receipt.Have++
	}
}

// takeReceipt returns the receipt to send, if one is due.
func (r *receiver) takeReceipt(now time.Time) (_ wire.Receipt, isDue bool) {
	if !r.owesReceipt || now.Before(r.receiptAt) {
		return wire.Receipt{}, false
	}
	r.owesReceipt, r.receiptAt = false, now.Add(receiptInterval)
	return r.receipt, true
}
