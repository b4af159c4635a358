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
	closed, aborted := make(chan struct{}), make(chan struct{})
	var goroutines sync.WaitGroup
	goroutines.Go(func() { l.readFrom(conn) })
	goroutines.Go(func() { l.abortIfStuck(conn, closed, aborted) })
	l.writeTo(conn, aborted)
	conn.Close()
	close(closed)
	goroutines.Wait()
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

// writeTo returns once the tick has ended the link, or the connection is aborted. A failed
// write does not end writeTo, because the reader may still have the client's last commands to deliver.
func (l *Link) writeTo(conn transport.Conn, aborted <-chan struct{}) {
	l.hasWriter.Store(true)
	signal(l.written) // A tick may have queued frames already.
	for range l.written {
		ended, err := l.Drain(conn.WriteFrame)
		if err != nil {
			select {
			case <-l.finished:
			case <-aborted:
			}
			return
		}
		select {
		case <-aborted:
			return
		default:
		}
		if ended {
			return
		}
	}
}

// abortIfStuck aborts the connection if it is still open twice CloseTimeout after the link has ended or broken.
// That releases writeTo, which may be blocked by a client that does not read, or may be waiting for the closing
// frame from a room that does not tick.
func (l *Link) abortIfStuck(conn transport.Conn, closed <-chan struct{}, aborted chan<- struct{}) {
	select {
	case <-l.finished:
	case <-l.broken:
	}
	select {
	case <-closed:
	case <-time.After(2 * transport.CloseTimeout):
		conn.Abort()
		close(aborted)
		signal(l.written)
	}
}
