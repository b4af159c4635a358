package wire

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/pack"
	"github.com/tickwire/tickwire/internal/plain"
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
	Epoch    uint64 // when resuming: that of the last Welcome
	WasSent  bool   // by another node, with CloseMoved
}

// Append appends the frame.
func (h Hello) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(append(dst, byte(TypeHello)), Version), h.Features)
	dst = pack.AppendText(pack.AppendText(pack.AppendText(dst, h.Room), h.Name), h.Token)
	dst = pack.AppendText(plain.Append(dst, h.Options), h.Resume)
	return append(pack.AppendUint(pack.AppendUint(dst, h.Answered), h.Epoch), bitIf(h.WasSent, 1))
}

// ParseHello reads a Hello. Another version is a VersionError.
func ParseHello(frame []byte) (Hello, error) {
	p := newParser(frame, TypeHello)
	if version := p.Uint(); p.Err == nil && version != Version {
		return Hello{}, VersionError{version}
	}
	h := Hello{p.Uint(), p.Text(), p.Text(), p.Text(), plain.Read(&p.Reader), p.Text(), p.Uint(), p.Uint(), p.Bool()}
	return h, p.Err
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
	Epoch    uint64 // changes when the room loses some of its past
	Run      uint64 // changes with every restore of the room, which ends its modules
}

// Limits bounds one player's commands.
type Limits struct {
	CommandBytes, CommandsPerSecond, CommandBurst, CommandBytesPerSecond int
}

// ByteBurst is how many bytes of commands may arrive at once.
func (l Limits) ByteBurst() int { return max(2*l.CommandBytesPerSecond, l.CommandBytes) }

// Append appends the frame.
func (w Welcome) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendText(pack.AppendUint(append(dst, byte(TypeWelcome)), w.Features), w.Room), w.Player)
	dst = pack.AppendUint(append(pack.AppendText(dst, w.Resume), bitIf(w.Resumed, 1)), w.Received)
	for _, n := range []int{w.TickRate, w.Limits.CommandBytes, w.Limits.CommandsPerSecond, w.Limits.CommandBurst, w.Limits.CommandBytesPerSecond} {
		dst = pack.AppendUint(dst, n)
	}
	return pack.AppendUint(pack.AppendUint(dst, w.Epoch), w.Run)
}

// ParseWelcome reads a Welcome.
func ParseWelcome(frame []byte) (Welcome, error) {
	p := newParser(frame, TypeWelcome)
	setting := func() int { return p.UpTo(MaxSetting, "a setting") }
	w := Welcome{p.Uint(), p.Text(), ecs.Entity(p.Uint()), p.Text(), p.Bool(), p.Uint(),
		setting(), Limits{setting(), setting(), setting(), setting()}, p.Uint(), p.Uint()}
	return w, p.Err
}

// CloseCode says why a server ends a connection.
type CloseCode uint8

// The codes. A client may come back after CloseStuck, CloseBusy and CloseSuspended.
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
