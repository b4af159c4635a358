package saves

import (
	"fmt"

	"github.com/tickwire/tickwire/netsync/transport"
)

// quota counts the disk space of stopped rooms.
type quota struct {
	limit int64 // zero for none
	used  int64 // the sum of rooms
	rooms map[string]int64
}

func (q *quota) set(room string, bytes int64) {
	q.used += bytes - q.rooms[room]
	if bytes == 0 {
		delete(q.rooms, room)
	} else {
		q.rooms[room] = bytes
	}
}

// admit returns an error if a room that has no save may not start. "main" may always start.
func (q *quota) admit(room string) error {
	if room == transport.DefaultRoom || q.limit == 0 || q.used < q.limit {
		return nil
	}
	return fmt.Errorf("%w: stopped rooms take %d bytes, and the quota is %d", ErrQuota, q.used, q.limit)
}
