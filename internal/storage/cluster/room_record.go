package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	roomPrefix    = "room."
	recordVersion = 1
)

// A record is a room's entry in the directory, which is the bucket NAME-rooms.
type record struct {
	Version int `json:"version"`
	// Term is the id of the term of the node that runs the room, or that ran it last and did not release it.
	Term   string `json:"term,omitempty"`
	LockID string `json:"claim,omitempty"` // the id of that node's lock, by which the node recognises its own writes
	history
	Final bool `json:"final,omitempty"` // see saves.Save

	revision uint64 // 0 if the room has no entry
}

// A history names a room's last two saves.
type history struct {
	Save     object `json:"save,omitzero"`
	Previous object `json:"previous,omitzero"` // the fallback if Save is damaged
}

func (r record) encode() []byte {
	r.Version = recordVersion
	value, _ := json.Marshal(r) // Strings and numbers always encode.
	return value
}

func parseRecord(value []byte) (r record, err error) {
	if err := json.Unmarshal(value, &r); err != nil {
		return r, fmt.Errorf("its entry in the directory is damaged: %w", err)
	}
	if r.Version != recordVersion {
		return r, fmt.Errorf("its entry in the directory has version %d, and this build reads version %d", r.Version, recordVersion)
	}
	return r, nil
}

// readRecord returns a room's record, which may be out of date.
func (n *Node) readRecord(ctx context.Context, room string) (record, error) {
	entry, err := n.rooms.Get(ctx, roomPrefix+room)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return record{}, nil
	} else if err != nil {
		return record{}, err
	}
	r, err := parseRecord(entry.Value())
	if err != nil {
		return r, permanent{fmt.Errorf("room %s: %w", room, err)}
	}
	r.revision = entry.Revision()
	return r, nil
}

// find returns a room's record, and the other node that holds the room, if there is such a node.
func (n *Node) find(ctx context.Context, t *term, room string) (r record, holder *member, err error) {
	if r, err = n.readRecord(ctx, room); err != nil || r.Term == "" || r.Term == t.id {
		return r, nil, err
	}
	m, err := n.membership.lookUp(ctx, r.Term)
	if err != nil || m.Gone {
		return r, nil, err
	}
	return r, &m, nil
}

// Has reports whether a room is in the directory. It also returns true if NATS does not answer.
func (n *Node) Has(ctx context.Context, room string) bool {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	r, err := n.readRecord(ctx, room)
	return err != nil || r.revision != 0
}
