package backend

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
)

const (
	// These limit the lines and bytes per second that are sent to a player's console. Each script has a limit of
	// its own too, but that limit is reset by each upload.
	linesPerSecond, lineBytesPerSecond = 64, 32 << 10
	consoleBurstSeconds                = 2
	// maxOutbox limits the messages in an outbox; beyond it, the player is kicked. Only a client that keeps
	// uploading and reads no answers reaches this limit.
	maxOutbox = 1024
)

// An outbox holds a seat's messages until Mail.Send accepts them, so that none is lost or reordered. While the
// outbox is blocked, downloads pause, console lines are dropped, and a script cannot send tables.
type outbox struct {
	unsent  []modmsg.Message
	blocked bool // Mail.Send has failed at the last flush

	console      ratelimit.Bucket
	droppedLines int
}

func newOutbox() outbox {
	return outbox{console: ratelimit.NewBucket(linesPerSecond, lineBytesPerSecond, consoleBurstSeconds)}
}

func (s *seat) send(m modmsg.Message) { s.unsent = append(s.unsent, m) }

// print sends a line to the player's console, unless there have been too many.
func (s *seat) print(line string) {
	now := s.supervisor.now()
	if s.blocked || !s.console.Allow(now, min(len(line), modmsg.MaxText)) {
		s.droppedLines++
		return
	}
	s.send(modmsg.Console{Line: line})
}

func (s *seat) flush() {
	room := s.supervisor.room
	if s.droppedLines > 0 && !s.blocked && room.Now().Number%uint64(room.Config().TickRate) == 0 {
		s.send(modmsg.Console{Line: fmt.Sprintf("[server] lines left out: %d; the limit is %d lines and %d bytes a second",
			s.droppedLines, linesPerSecond, lineBytesPerSecond)})
		s.droppedLines = 0
	}
	sent := 0
	for ; sent < len(s.unsent); sent++ {
		if topic, data := modmsg.Encode(s.unsent[sent]); s.supervisor.mail.Send(s.player, topic, data) != nil {
			break
		}
	}
	s.unsent = slices.Delete(s.unsent, 0, sent)
	if s.blocked = len(s.unsent) > 0; len(s.unsent) > maxOutbox {
		_ = room.Kick(s.player, "your client does not take its modules' messages") // This cannot fail, since a seat's player is in the room.
	}
}
