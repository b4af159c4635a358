package wire

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/transport"
)

// VersionError says that the peer speaks another version of the protocol.
type VersionError struct{ Peer uint64 }

func (e VersionError) Error() string {
	return fmt.Sprintf("the client speaks version %d of the protocol, and this server version %d", e.Peer, Version)
}

// Hello is a client's first frame. Bytes after the known fields are for later
// features, and are ignored; the same goes for Welcome.
type Hello struct {
	Features uint64 // a bit for each optional feature that the client has; none is defined
	Room     string
	Name     string
	Token    string // proves an identity; empty for a guest
	Options  any    // a plain value
	Resume   string // the token of an earlier Welcome, to be the same player again
	Answered uint64 // when resuming: the last command whose outcome the client knows
}

// Append appends the frame.
func (h Hello) Append(dst []byte) []byte {
	dst = appendUint(appendUint(append(dst, byte(TypeHello)), Version), h.Features)
	dst = appendText(appendText(appendText(dst, h.Room), h.Name), h.Token)
	return appendUint(appendText(appendValue(dst, h.Options), h.Resume), h.Answered)
}

// ParseHello reads a Hello. Another version is a VersionError.
func ParseHello(frame []byte) (Hello, error) {
	p := newParser(frame, TypeHello)
	if version := p.uint(); p.err == nil && version != Version {
		return Hello{}, VersionError{version}
	}
	h := Hello{p.uint(), p.text(), p.text(), p.text(), p.value(0), p.text(), p.uint()}
	return h, p.err
}

// Welcome admits a client. A keyframe follows.
type Welcome struct {
	Features uint64 // those of the client's that are in use
	Room     string
	Player   ecs.Entity
	Resume   string // a secret with which to come back as this player
	Resumed  bool   // the Hello's token was good, and commands keep their numbers
	Received uint64 // the last command that the server has taken
	TickRate int
	Limits   Limits
}

// Limits bounds one player's commands.
type Limits struct {
	CommandBytes, CommandsPerSecond, CommandBurst, CommandBytesPerSecond int
}

// ByteBurst is how many bytes of commands may arrive at once.
func (l Limits) ByteBurst() int { return max(2*l.CommandBytesPerSecond, l.CommandBytes) }

// Append appends the frame.
func (w Welcome) Append(dst []byte) []byte {
	dst = appendUint(appendText(appendUint(append(dst, byte(TypeWelcome)), w.Features), w.Room), w.Player)
	dst = appendUint(append(appendText(dst, w.Resume), bitIf(w.Resumed, 1)), w.Received)
	for _, n := range []int{w.TickRate, w.Limits.CommandBytes, w.Limits.CommandsPerSecond, w.Limits.CommandBurst, w.Limits.CommandBytesPerSecond} {
		dst = appendUint(dst, n)
	}
	return dst
}

// ParseWelcome reads a Welcome.
func ParseWelcome(frame []byte) (Welcome, error) {
	p := newParser(frame, TypeWelcome)
	setting := func() int { return p.upTo(MaxSetting, "a setting") }
	w := Welcome{p.uint(), p.text(), ecs.Entity(p.uint()), p.text(), p.byte() != 0, p.uint(),
		setting(), Limits{setting(), setting(), setting(), setting()}}
	return w, p.err
}

// CloseCode says why a server ends a connection.
type CloseCode uint8

// The codes. A client may come back after CloseStuck and CloseBusy.
const (
	CloseRefused   CloseCode = iota // by the game, or because there is no such room
	CloseVersion                    // another version of the protocol
	CloseSignIn                     // a bad token
	CloseFull                       // no seat
	CloseBusy                       // a limit of the whole server
	CloseMalformed                  // the client broke the protocol
	CloseStuck                      // the client stopped reading
	CloseReplaced                   // the player has connected again
	CloseLeft                       // the player is out of the room
	CloseShutdown                   // the room or the server has ended
)

var closeNames = []string{"refused", "version", "sign-in", "full", "busy", "malformed", "stuck", "replaced", "left", "shutdown"}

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
	return appendText(append(dst, byte(TypeClose), byte(c.Code)), c.Reason)
}

// ParseClose reads a Close.
func ParseClose(frame []byte) (Close, error) {
	p := newParser(frame, TypeClose)
	c := Close{CloseCode(p.byte()), p.text()}
	return c, p.err
}

// Refuse turns a client away before it has a link, and closes the connection.
func Refuse(conn transport.Conn, code CloseCode, reason string) {
	if conn.WriteFrame(Close{code, reason}.Append(nil)) != nil {
		conn.Abort()
	}
	conn.Close()
}
