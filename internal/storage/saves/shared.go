package saves

import (
	"context"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/netsync/transport"
)

var (
	// ErrElsewhere is why a Shared store refuses a lock: another node has the room.
	ErrElsewhere = errors.New("the room runs on another node")
	// ErrUnavailable is the cause when a Shared store cannot say for now where a room runs.
	ErrUnavailable = errors.New("the room cannot be reached for now")
)

// Shared is a Store that several servers, the nodes, use at once.
type Shared interface {
	Store
	// Place returns the address of the node that a client should ask for a room, or "" for this node. wasSent
	// says that another node has sent the client here.
	Place(ctx context.Context, room string, wasSent bool) (address string, err error)
	// PlaceAny is like Place, for a client that accepts any room of a kind and has found no free seat on this node.
	PlaceAny(kind string) (address string)
	// Report tells the other nodes how busy this node is.
	Report(Load)
	// Address returns this node's address, as Nodes lists it.
	Address() string
	// Nodes lists all nodes, sorted by address.
	Nodes() []Node
	// Health fails while this node is not allowed to run rooms.
	Health() error
}

// Node is one of the servers that share a store.
type Node struct {
	Address string `json:"address"`
	Load
}

// Load is how busy a node is.
type Load struct {
	Rooms   int  `json:"rooms"`
	Players int  `json:"players"`
	HasSeat bool `json:"hasSeat"` // an open room of the kind "main" has a free seat
	Full    bool `json:"full"`    // the node starts no more rooms
	Leaving bool `json:"leaving"` // the node is handing its rooms over

	KindsWithSeat []string `json:"kindsWithSeat,omitempty"` // like HasSeat, for the other kinds of room
}

// AddSeat notes that an open room of a kind has a free seat.
func (l *Load) AddSeat(kind string) {
	if kind == transport.MainKind {
		l.HasSeat = true
	} else if !l.HasSeatFor(kind) {
		l.KindsWithSeat = append(l.KindsWithSeat, kind)
	}
}

// HasSeatFor reports whether an open room of a kind has a free seat.
func (l Load) HasSeatFor(kind string) bool {
	return kind == transport.MainKind && l.HasSeat || slices.Contains(l.KindsWithSeat, kind)
}
