package backend

import (
	"fmt"
	"slices"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

const (
	// Console lines, and their bytes, in a second. A half has its own limit,
	// but starts afresh with each upload.
	linesPerSecond, lineBytesPerSecond = 64, 32 << 10
	consoleBurstSeconds                = 2
	// maxOutbox is reached only by a client that goes on uploading and takes no answers.
	maxOutbox = 1024
)

// An outbox holds a seat's messages until the mail takes them, so that none is lost or
// overtaken. While it is jammed, nothing that can wait or be refused is added.
type outbox struct {
	unsent []modmsg.Message
	jammed bool // Mail.Send has failed at the last flush

	lines, lineBytes *rate.Limiter
	droppedLines     int
}

func newOutbox() outbox {
	return outbox{
		lines:     rate.NewLimiter(linesPerSecond, consoleBurstSeconds*linesPerSecond),
		lineBytes: rate.NewLimiter(lineBytesPerSecond, consoleBurstSeconds*lineBytesPerSecond),
	}
}

func (s *seat) send(m modmsg.Message) { s.unsent = append(s.unsent, m) }

// print sends a line to the player's console, unless there have been too many.
func (s *seat) print(line string) {
	now := s.host.now()
	if s.jammed || !s.lines.AllowN(now, 1) || !s.lineBytes.AllowN(now, min(len(line), modmsg.MaxText)) {
		s.droppedLines++
		return
	}
	s.send(modmsg.Console{Line: line})
}

func (s *seat) flush() {
	room := s.host.room
	if s.droppedLines > 0 && !s.jammed && room.Now().Number%uint64(room.Config().TickRate) == 0 {
		s.send(modmsg.Console{Line: fmt.Sprintf("[server] lines left out: %d; the limit is %d lines and %d bytes a second",
			s.droppedLines, linesPerSecond, lineBytesPerSecond)})
		s.droppedLines = 0
	}
	sent := 0
	for ; sent < len(s.unsent); sent++ {
		if topic, data := modmsg.Encode(s.unsent[sent]); s.host.mail.Send(s.player, topic, data) != nil {
			break
		}
	}
	s.unsent = slices.Delete(s.unsent, 0, sent)
	if s.jammed = len(s.unsent) > 0; len(s.unsent) > maxOutbox {
		_ = room.Kick(s.player, "your client does not take its modules' messages") // a seat's player is in the room
	}
}
