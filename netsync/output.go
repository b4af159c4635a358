package netsync

import (
	"encoding/binary"

	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/internal/wire"
)

// Drain calls write for each queued frame. write must not keep the frame after it returns. Drain reports whether
// the link has ended, in which case no more frames will come.
func (l *Link) Drain(write func(frame []byte) error) (ended bool, err error) {
	l.mutex.Lock()
	l.draining, l.output, ended = l.output, scratch.Reset(l.draining), l.ended
	l.mutex.Unlock()
	for rest := l.draining; len(rest) > 0 && err == nil; {
		end := 4 + int(binary.LittleEndian.Uint32(rest))
		err, rest = write(l.lighten(rest[4:end])), rest[end:]
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.unsent -= len(l.draining)
	return ended, err
}

// lighten returns a queued frame as it is to be written.
func (l *Link) lighten(frame []byte) []byte {
	if !l.skipsToKeyframe.Load() {
		return frame
	}
	switch wire.TypeOf(frame) {
	case wire.TypeKeyframe:
		l.skipsToKeyframe.Store(false)
	case wire.TypeBatch:
		return wire.WithoutSections(frame)
	}
	return frame
}

// withhold keeps the frames that are queued from now on from the writer, until release.
func (l *Link) withhold() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.isWithholding = true
}

func (l *Link) release() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isWithholding {
		l.output, l.withheld, l.isWithholding = append(l.output, l.withheld...), nil, false
		signal(l.written)
	}
}

// queue adds a frame to the output, and wakes the writer.
func (l *Link) queue(frame []byte) {
	l.hold(frame)
	signal(l.written)
}

// hold adds a frame to the output without waking the writer.
func (l *Link) hold(frame []byte) {
	l.stats.BytesSent.Add(uint64(len(frame)))
	l.mutex.Lock()
	queue := &l.output
	if l.isWithholding {
		queue = &l.withheld
	}
	*queue = append(binary.LittleEndian.AppendUint32(*queue, uint32(len(frame))), frame...)
	l.unsent += 4 + len(frame)
	l.bytesOut += uint64(len(frame))
	l.mutex.Unlock()
}

// keepAlive tells a client that gets no batches that the server is still there.
func (l *Link) keepAlive(isPaused bool) {
	if l.release(); l.backlog() == 0 { // Otherwise frames would pile up for a client that has gone.
		l.queue(wire.KeepAlive{IsPaused: isPaused}.Append(nil))
	}
}

func (l *Link) backlog() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.unsent
}

// end finishes the link. Unless closing is nil, it is queued as the last frame.
func (l *Link) end(closing *wire.Close) {
	if l.release(); closing != nil {
		l.hold(closing.Append(nil))
	}
	l.mutex.Lock()
	l.ended = true
	l.mutex.Unlock()
	close(l.finished)
	signal(l.written)
}
