package saves

import (
	"context"
	"errors"
)

var (
	// ErrElsewhere is why a Shared store refuses a claim: another node has the room.
	ErrElsewhere = errors.New("the room runs on another node")
	// ErrUnavailable is the cause when a Shared store cannot say for now where a room runs.
	ErrUnavailable = errors.New("the room cannot be reached for now")
)

// Shared is a Store that several servers, the nodes, use at once.
type Shared interface {
	Store
	// Place returns the address of the node that a client should ask for a room, or
	// nothing for this one. wasSent says that another node has sent the client here.
	Place(ctx context.Context, room string, wasSent bool) (address string, err error)
	// PlaceAny is Place for a client that wants any seat, and has found none here.
	PlaceAny() (address string)
	// Report tells the other nodes how this one is doing.
	Report(Load)
	// Nodes lists all nodes, by address.
	Nodes() []Node
	// Health fails while this node may run no room.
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
	HasSeat bool `json:"hasSeat"` // in an open room
	Full    bool `json:"full"`    // it starts no more rooms
	Leaving bool `json:"leaving"` // it is handing its rooms over
}
