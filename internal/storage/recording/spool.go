package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	flushEvery = 250 * time.Millisecond
	// Once flushAt bytes are queued, they are written without waiting for the next flush.
	flushAt = 256 << 10
	// Once maxWaiting bytes wait, the disk has fallen behind.
	maxWaiting = 8 << 20
	// closeWithin keeps a disk that hangs from holding up the next room, or the server's end.
	closeWithin = 10 * time.Second
)

var errBehind = fmt.Errorf("the disk has fallen behind by %d MiB", maxWaiting>>20)

// A spool carries ticks from a room's goroutine to a file.
type spool struct {
	logger        *slog.Logger
	full, closing chan struct{}
	done          chan struct{} // closed once the file is closed

	mutex   sync.Mutex
	waiting []byte // whole ticks
	err     error  // why recording has stopped
}

func newSpool(file io.WriteCloser, start []byte, logger *slog.Logger) *spool {
	s := &spool{logger: logger, full: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		if err := cmp.Or(s.write(file, start), file.Close()); err != nil {
			s.stop(err)
		}
	}()
	return s
}

// add queues a tick, and reports whether recording goes on. It never waits for the disk.
func (s *spool) add(tick []byte) bool {
	s.mutex.Lock()
	waiting, stopped := len(s.waiting), s.err != nil
	if !stopped && waiting < maxWaiting {
		s.waiting = append(s.waiting, tick...)
	}
	s.mutex.Unlock()
	if waiting >= maxWaiting {
		s.stop(errBehind)
		return false
	}
	if waiting+len(tick) >= flushAt {
		select {
		case s.full <- struct{}{}:
		default:
		}
	}
	return !stopped
}

// stop ends the recording with an error. Only the first cause is kept and logged.
func (s *spool) stop(cause error) {
	s.mutex.Lock()
	first := s.err == nil
	s.err = cmp.Or(s.err, cause)
	s.mutex.Unlock()
	if first {
		s.logger.Error("recording has stopped, and the room plays on", "cause", cause)
	}
}

// write runs until the spool is closed or stopped. Only a recording that has every
// tick gets the chunk that marks its end.
func (s *spool) write(file io.Writer, start []byte) error {
	chunks := chunkWriter{w: file}
	if _, err := file.Write(append([]byte(magic), formatVersion)); err != nil {
		return err
	}
	if err := chunks.write(start); err != nil {
		return err
	}
	flush := time.NewTicker(flushEvery)
	defer flush.Stop()
	var ticks []byte
	for last := false; !last; {
		select {
		case <-flush.C:
		case <-s.full:
		case <-s.closing:
			last = true
		}
		s.mutex.Lock()
		ticks, s.waiting = s.waiting, ticks[:0]
		err := s.err
		s.mutex.Unlock()
		if len(ticks) > 0 {
			err = cmp.Or(chunks.write(ticks), err)
		}
		if err != nil {
			return err
		}
	}
	return chunks.write(nil)
}

func (s *spool) close() error {
	close(s.closing)
	select {
	case <-s.done:
	case <-time.After(closeWithin):
		s.stop(errors.New("the disk does not answer"))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}
