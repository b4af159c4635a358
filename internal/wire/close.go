package wire

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/netsync/transport"
)

// CloseCode says why a server ends a connection.
type CloseCode uint8

// These are the close codes. A client may reconnect after CloseStuck, CloseBusy and CloseSuspended.
const (
	CloseRefused   CloseCode = iota // The game refused, the name is bad, or the room cannot start.
	CloseVersion                    // The client speaks another version of the protocol.
	CloseSignIn                     // The sign-in token is missing or bad.
	CloseFull                       // The room is full.
	CloseBusy                       // The server is at one of its limits.
	CloseMalformed                  // The client broke the protocol.
	CloseStuck                      // The client stopped reading.
	CloseReplaced                   // The player has connected again.
	CloseLeft                       // The player has left or was removed.
	CloseShutdown                   // The room or the server has ended.
	CloseSuspended                  // The room has stopped, and will be restored.
	CloseMoved                      // Another node has the room. The reason is that node's address.
	CloseTransfer                   // The client is to go to another room. Only for a client with FeatureMoves.
)

var closeNames = []string{"refused", "version", "sign-in", "full", "busy", "malformed", "stuck", "replaced", "left", "shutdown", "suspended", "moved", "transfer"}

func (c CloseCode) String() string {
	if int(c) < len(closeNames) {
		return closeNames[c]
	}
	return fmt.Sprint("code ", uint8(c))
}

// Close is a server's last frame. Its code and reason have the same layout in every version.
type Close struct {
	Code   CloseCode
	Reason string // With CloseTransfer, it is empty unless the client has been turned away.

	// Only CloseTransfer has these: what to put in the next Hello.
	Room, Ticket string
}

// Append appends the frame.
func (c Close) Append(dst []byte) []byte {
	dst = pack.AppendText(append(dst, byte(TypeClose), byte(c.Code)), c.Reason)
	if c.Code == CloseTransfer {
		dst = pack.AppendText(pack.AppendText(dst, c.Room), c.Ticket)
	}
	return dst
}

// ParseClose reads a Close.
func ParseClose(frame []byte) (Close, error) {
	p := newParser(frame, TypeClose)
	c := Close{Code: CloseCode(p.Byte()), Reason: p.Text()}
	if c.Code == CloseTransfer {
		c.Room, c.Ticket = p.Text(), p.Text()
	}
	return c, p.Err
}

// Refuse turns a client away before it has reached a room, and closes the connection.
func Refuse(conn transport.Conn, code CloseCode, reason string) {
	Close{Code: code, Reason: reason}.Send(conn)
}

// Send writes the frame, and closes the connection.
func (c Close) Send(conn transport.Conn) {
	if conn.WriteFrame(c.Append(nil)) != nil {
		conn.Abort()
	}
	conn.Close()
}
