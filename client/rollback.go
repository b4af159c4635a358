package client

import (
	"github.com/tickwire/tickwire/internal/wire"
)

// A client remembers at most maxJournalBytes of commands, and at most maxPending of them.
const maxJournalBytes = 1 << 20

// Rollback says that the room has gone back to a save, as after a crash.
type Rollback struct {
	// Tick is the last tick that was not undone. It is 0 if the room has started over.
	Tick uint64
	// Undone lists, in order, the commands that had succeeded and whose effects are gone.
	Undone []Command
	// Incomplete says that earlier commands may be undone too. A client remembers its last
	// 4,000 commands, or 1 MiB of them.
	Incomplete bool
}

// Command is a command as it was sent. Params holds values of the kinds in Notification.Data.
type Command struct {
	Name   string
	Params map[string]any
}

// A journal remembers the last commands that have succeeded, since a crash may undo them.
type journal struct {
	entries     []journalEntry // the oldest first
	bytes       int
	forgottenAt uint64 // the tick of the last entry that was dropped to make room
}

type journalEntry struct {
	outgoing
	session int
	tick    uint64 // The command ran in this tick or before.
}

func (j *journal) add(entry journalEntry) {
	j.entries, j.bytes = append(j.entries, entry), j.bytes+len(entry.frame)
	for len(j.entries) > maxPending || j.bytes > maxJournalBytes {
		j.bytes, j.forgottenAt = j.bytes-len(j.entries[0].frame), j.entries[0].tick
		j.entries[0], j.entries = journalEntry{}, j.entries[1:]
	}
}

// rollBack removes and returns the commands that the room has undone. The session argument says which session's
// sequence numbers to.Kept refers to.
func (j *journal) rollBack(to wire.Rollback, session int) Rollback {
	rollback := Rollback{Tick: to.Tick, Incomplete: j.forgottenAt > to.Tick}
	entries := j.entries
	*j = journal{forgottenAt: min(j.forgottenAt, to.Tick)}
	for _, entry := range entries {
		// An entry's tick is when the client learned the outcome, which for a lagging client may be later than the
		// tick in which the command ran. So the sequence number is checked too.
		if entry.tick <= to.Tick || entry.session == session && entry.sequence <= to.Kept {
			entry.tick = min(entry.tick, to.Tick)
			j.add(entry)
			continue
		}
		sent, _ := wire.ParseCommand(entry.frame) // The client has encoded the frame itself.
		rollback.Undone = append(rollback.Undone, Command{sent.Name, sent.Params})
	}
	return rollback
}

func (c *Client) reportRollback(rollback Rollback) {
	c.config.Logger.Warn("the room has gone back to an earlier tick", "tick", rollback.Tick, "undoneCommands", len(rollback.Undone))
	if c.config.OnRollback != nil && c.err == nil {
		c.config.OnRollback(rollback)
	}
}
