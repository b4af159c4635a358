package client

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// maxTransfers is how often in a row a client lets itself be sent on without being let in. A server needs three: to
// the new room, back to the old room, and to the main room.
const maxTransfers = 4

// Move says that the client is in another room, or has entered its old room anew.
type Move struct {
	From, To string // the rooms' names
	// TurnedAway is empty if the player is where the game has sent it. Otherwise it says why the player could not
	// enter that room or return to it, and To is the old room or "main".
	TurnedAway string
}

// A transfer is the server's word to go to another room. It ends a connection, or answers a hello.
type transfer struct{ wire.Close }

func (t *transfer) Error() string { return "the server sends the client to the room " + t.Room }

// follow points the connector at the room that a transfer names.
func (n *connector) follow(t *transfer) error {
	if url, err := transport.ParseURL(transport.URL{Host: n.route.given, Room: t.Room}.String()); err != nil || url.Room != t.Room {
		return fmt.Errorf("%w: %.64q is no room's name", wire.ErrMalformed, t.Room)
	}
	if n.transfers++; n.transfers > maxTransfers {
		return errors.New("the server keeps sending the client from room to room")
	}
	n.hello.Room, n.hello.Ticket, n.hello.Resume, n.hello.Epoch = t.Room, t.Ticket, "", 0
	return nil
}

// leaveRoom ends the session in a room that has sent the client on. The replica keeps showing that room until arrive.
func (c *Client) leaveRoom(t *transfer) {
	c.game.ReleaseNotifications() // No frame will come that shows the held notifications' tick.
	if c.writer != nil {
		// The room has answered every command that it ran before it closed the connection.
		c.dropWriter()
		c.written = 0
	}
	c.game.LeaveRoom()
	c.journal, c.drawn = journal{}, 0
	c.input = components.AgentInput{}
	c.mismatches, c.wrongAt = 0, 0
	isNew := c.move == nil
	if isNew {
		c.move = &Move{From: c.Room()}
	}
	if c.move.TurnedAway == "" {
		c.move.TurnedAway = t.Reason
	}
	c.takeOutbox().abandon(ErrMoved)
	if isNew {
		c.reportStatus(Moving)
	}
}

// arrive completes a move, once the replica holds the new room.
func (c *Client) arrive() {
	move := *c.move
	move.To, c.move = c.Room(), nil
	if c.joined && c.config.OnMove != nil {
		c.config.OnMove(move)
	}
}
