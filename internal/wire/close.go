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
)

var closeNames = []string{"refused", "version", "sign-in", "full", "busy", "malformed", "stuck", "replaced", "left", "shutdown", "suspended", "moved"}

func (c CloseCode) String() string {
	if int(c) < len(closeNames) {
		return closeNames[c]
	}
	return fmt.Sprint("code ", uint8(c))
}

// Close is a server's last frame. Its layout is the same in every version.
type Close struct {
	Code   CloseCode
	Reason string
}

// Append appends the frame.
func (c Close) Append(dst []byte) []byte {
	return pack.AppendText(append(dst, byte(TypeClose), byte(c.Code)), c.Reason)
}

// ParseClose reads a Close.
func ParseClose(frame []byte) (Close, error) {
	p := newParser(frame, TypeClose)
	c := Close{CloseCode(p.Byte()), p.Text()}
	return c, p.Err
}

// Refuse turns a client away before it has reached a room, and closes the connection.
func Refuse(conn transport.Conn, code CloseCode, reason string) {
	if conn.WriteFrame(Close{code, reason}.Append(nil)) != nil {
		conn.Abort()
	}
	conn.Close()
}
