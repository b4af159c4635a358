package netsync

import (
	"errors"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/repair"
	"github.com/tickwire/tickwire/netsync/transport"
)

// commandSlack is how many bytes a command may exceed Limits.CommandBytes by and still be answered with a
// refusal. A longer frame is not read, and ends the connection.
const commandSlack = 64 << 10

func maxFrame(limits wire.Limits) int {
	return max(limits.CommandBytes+commandSlack, wire.MaxMessageBytes)
}

// Serve carries a client's frames until either side ends the connection, and closes it.
func (l *Link) Serve(conn transport.Conn) {
	if carrier, can := conn.(transport.DatagramConn); can && l.hasDatagrams {
		conn = repair.Server(carrier)
	}
	var goroutines sync.WaitGroup
	defer goroutines.Wait()
	l.write = conn.WriteFrame
	goroutines.Go(l.flush) // A tick may have queued frames already.
	goroutines.Go(func() { l.readFrom(conn) })
	select {
	case <-l.finished:
	case <-l.broken:
	}
	l.closeWhenFlushed(conn)
}

func (l *Link) readFrom(conn transport.Conn) {
	for {
		frame, err := conn.ReadFrame(l.maxFrame)
		switch {
		case errors.Is(err, transport.ErrFrameTooLarge), errors.Is(err, wire.ErrMalformed):
			l.stopReading(err)
			return
		case err != nil:
			l.Drop()
			return
		case l.Deliver(frame) != nil:
			return
		}
		for l.inputFull() {
			select {
			case <-l.emptied:
			case <-l.finished:
				return
			case <-l.broken:
				return
			}
		}
	}
}

// closeWhenFlushed closes the connection once the tick has ended the link and the last frame is written. A failed
// write alone does not close it, because the reader may still have the client's last commands to deliver.
//
// After twice CloseTimeout the connection is aborted, since a client may not read, and a room may not tick.
func (l *Link) closeWhenFlushed(conn transport.Conn) {
	aborted := make(chan struct{})
	timeout := time.AfterFunc(2*transport.CloseTimeout, func() {
		conn.Abort()
		close(aborted)
	})
	defer timeout.Stop()
	for _, done := range []chan struct{}{l.finished, l.flushed} {
		select {
		case <-done:
		case <-aborted:
		}
	}
	conn.Close()
}
