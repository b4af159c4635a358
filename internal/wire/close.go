package wire

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/netsync/transport"
)

// CloseCode says why a server ends a connection.
type CloseCode uint8

// The codes. A client may come back after CloseStuck, CloseBusy and CloseSuspended.
const (
	CloseRefused   CloseCode = iota // by the game, for a bad name, or because the room cannot start
	CloseVersion                    // another version of the protocol
	CloseSignIn                     // a bad token
	CloseFull                       // no seat
	CloseBusy                       // a limit of the whole server
	CloseMalformed                  // the client broke the protocol
	CloseStuck                      // the client stopped reading
	CloseReplaced                   // the player has connected again
	CloseLeft                       // the player is out of the room
	CloseShutdown                   // the room or the server has ended
	CloseSuspended                  // the room has stopped, and will be restored
	CloseMoved                      // another node has the room; the reason is its address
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

// Refuse turns a client away before it has a link, and closes the connection.
func Refuse(conn transport.Conn, code CloseCode, reason string) {
	if conn.WriteFrame(Close{code, reason}.Append(nil)) != nil {
		conn.Abort()
	}
	conn.Close()
}
