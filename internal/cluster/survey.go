package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Rooms lists the rooms in the directory, and those whose deletion has not been swept up yet.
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

// Peek returns a room's last save, even if another node runs the room.
func (n *Node) Peek(ctx context.Context, room string) ([]byte, error) {
	var r record
	if err := retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		r, err = n.readRecord(ctx, room)
		return err
	}); err != nil {
		return nil, err
	}
	return n.archive.get(ctx, r.Save)
}

// KeepCopy uses an object store of its own, which no sweep visits. The first copy makes it.
func (c *claim) KeepCopy(ctx context.Context, body []byte) (where string, err error) {
	name := c.node.config.Name + "-copies"
	copies, err := openArchive(ctx, &opener{js: c.node.archive.js, replicas: wantedReplicas}, name)
	if err != nil {
		return "", err
	}
	kept, err := copies.put(ctx, c.room, body)
	return fmt.Sprintf("object %s in %s", kept.Name, name), err
}
