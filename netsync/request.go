package netsync

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// Request is a client's request to join a room or to resume its session.
type Request struct {
	Room    string // in lower case
	Name    string
	Token   string // what the client offers as proof of who it is
	Options any    // for the game's OnJoin; see package payload for the types
	// Identity is who the client has proved to be, or empty for a guest. The server
	// sets it after checking Token.
	Identity string
	// SignInError, if set, turns the client away unless it resumes a session. A
	// player whose token has expired during play can still come back.
	SignInError error
	// WasSent says that another node of a cluster has sent the client here.
	WasSent bool
	// StartedRoom says that the client has asked for any room, and that the server has started this room for it.
	StartedRoom bool

	// Secret is what a guest's account is derived from. It may be empty.
	Secret string
	// SealedTicket is what the client has brought from another room. The server sets Ticket if that is good for Room.
	SealedTicket string
	Ticket       *tickets.Ticket
	// The server sets these for the room; see systems.Applicant.
	Account, Hold string
	Profile       []byte
	Takeover      bool
	// Admit, if set, is called by the tick just before the client joins, but not if it resumes a session. An error
	// refuses the link, and leaves the request and its ticket good for another try.
	Admit func() error

	resume          string
	answered, epoch uint64
	features        uint64 // the protocol features that both sides have
}

// Resuming reports whether the client claims a session. Only the room can check the claim.
func (r Request) Resuming() bool { return r.resume != "" }

// FollowsMoves reports whether the client can be sent to another room.
func (r Request) FollowsMoves() bool { return r.features&wire.FeatureMoves != 0 }

// ReadRequest reads a client's first frame. If the frame is not a valid hello, the client is
// told why and the connection is closed.
func ReadRequest(conn transport.Conn) (Request, error) {
	frame, err := conn.ReadFrame(wire.MaxHelloBytes + wire.MaxTicketBytes)
	if err != nil && !errors.Is(err, transport.ErrFrameTooLarge) {
		conn.Abort()
		return Request{}, err
	}
	var hello wire.Hello
	if err == nil {
		hello, err = wire.ParseHello(frame)
	}
	if err == nil {
		err = cmp.Or(systems.CheckName(hello.Name), wire.CheckSecret(hello.Secret))
	}
	if err != nil {
		wire.Refuse(conn, CodeFor(err), err.Error())
		return Request{}, err
	}
	if _, can := conn.(transport.DatagramConn); !can {
		hello.Features &^= wire.FeatureDatagrams
	}
	return Request{
		Room: strings.ToLower(hello.Room), Name: hello.Name, Token: hello.Token, Options: hello.Options, WasSent: hello.WasSent,
		Secret: hello.Secret, SealedTicket: hello.Ticket,
		resume: hello.Resume, answered: hello.Answered, epoch: hello.Epoch, features: hello.Features & wire.Features,
	}, nil
}

// CodeFor returns the code that stands for an error of ReadRequest.
func CodeFor(err error) wire.CloseCode {
	if _, is := errors.AsType[wire.VersionError](err); is {
		return wire.CloseVersion
	}
	if _, is := errors.AsType[systems.Refusal](err); is {
		return wire.CloseRefused
	}
	return wire.CloseMalformed
}
