package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

// Rooms lists the rooms that have a record in the bucket NAME-rooms, including deleted rooms that garbage
// collection has not removed yet.
func (n *Node) Rooms(ctx context.Context) (rooms []string, err error) {
	prefix := "$KV." + n.rooms.Bucket() + "." + roomPrefix
	var subjects map[string]uint64
	if err = retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		_, subjects, err = n.subjects(ctx, streamOf(n.rooms), prefix+"*")
		return err
	}); err != nil {
		return nil, fmt.Errorf("listing the cluster's rooms: %w", err)
	}
	for subject := range subjects {
		rooms = append(rooms, strings.TrimPrefix(subject, prefix))
	}
	slices.Sort(rooms)
	return rooms, nil
}

// Peek returns a room's newest good save, even if another node runs the room. That node may remove a
// save while it is being read, so damage counts only if the room's record still names the same saves.
func (n *Node) Peek(ctx context.Context, room string) (body []byte, err error) {
	for tried := (history{}); ; {
		var r record
		if err := retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
			r, err = n.readRecord(ctx, room)
			return err
		}); err != nil {
			return nil, err
		}
		if r.history == tried {
			return nil, err
		}
		tried = r.history
		if body, _, err = n.saveBucket.newestGood(ctx, tried); !errors.Is(err, saves.ErrDamaged) {
			return body, err
		}
	}
}
