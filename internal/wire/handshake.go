package wire

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// VersionError says that the peer speaks another version of the protocol.
type VersionError struct{ Peer uint64 }

func (e VersionError) Error() string {
	return fmt.Sprintf("the client speaks version %d of the protocol, and this server version %d", e.Peer, Version)
}

// FeatureRollback lets a Welcome say that the room has gone back to a save.
const FeatureRollback = 1 << 0

// FeatureTally lets a Welcome say how many notifications the session has been sent, so
// that the client can count those that were lost with a connection.
const FeatureTally = 1 << 1

// FeaturePrediction lets a client run the game's predicted rules. It needs FeatureClock.
const FeaturePrediction = 1 << 4

// FeatureMoves adds a guest's secret and a ticket to the Hello, and the room's kind to the Welcome. It lets a server
// send CloseTransfer.
const FeatureMoves = 1 << 5

// FeatureNames adds the components of the game's other kinds of room to the Welcome, so that a client can tell those
// from misspellings.
const FeatureNames = 1 << 6

// These bound a guest's secret, and a ticket. A ticket does not count towards MaxHelloBytes.
const (
	MinSecretBytes = 16
	MaxSecretBytes = 128
	MaxTicketBytes = 96 << 10
)

// CheckSecret returns an error unless a guest's secret is empty or has a valid length.
func CheckSecret(secret string) error {
	if n := len(secret); n != 0 && (n < MinSecretBytes || n > MaxSecretBytes) {
		return fmt.Errorf("a guest's secret has %d to %d bytes, not %d", MinSecretBytes, MaxSecretBytes, n)
	}
	return nil
}

// Features has a bit for each optional feature that this build speaks.
const Features = FeatureRollback | FeatureTally | FeatureDatagrams | FeatureClock | FeaturePrediction | FeatureMoves | FeatureNames

// Hello is a client's first frame. Bytes after the known fields are for later
// features, and are ignored; the same goes for Welcome.
type Hello struct {
	Features uint64 // a bit for each optional feature that the client has
	Room     string
	Name     string
	Token    string // proves an identity; empty for a guest
	Options  any    // for the game's OnJoin; see package payload for the types
	Resume   string // the token of an earlier Welcome, to be the same player again
	Answered uint64 // when resuming: the last command whose outcome the client knows
	Epoch    uint64 // when resuming: the epoch of the last Welcome
	WasSent  bool   // Another node has sent the client here, with CloseMoved.

	// These are sent only with FeatureMoves.
	Secret string // gives a guest a lasting account; may be empty
	Ticket string // from the CloseTransfer that has sent the client to this room, or empty
}

// Append appends the frame.
func (h Hello) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendUint(append(dst, byte(TypeHello)), Version), h.Features)
	dst = pack.AppendText(pack.AppendText(pack.AppendText(dst, h.Room), h.Name), h.Token)
	dst = pack.AppendText(payload.Append(dst, h.Options), h.Resume)
	dst = pack.AppendBool(pack.AppendUint(pack.AppendUint(dst, h.Answered), h.Epoch), h.WasSent)
	if h.Features&FeatureMoves != 0 {
		dst = pack.AppendText(pack.AppendText(dst, h.Secret), h.Ticket)
	}
	return dst
}

// ParseHello reads a Hello. It returns a VersionError if the client speaks another version of the protocol.
func ParseHello(frame []byte) (Hello, error) {
	p := newParser(frame, TypeHello)
	if version := p.Uint(); p.Err == nil && version != Version {
		return Hello{}, VersionError{version}
	}
	h := Hello{p.Uint(), p.Text(), p.Text(), p.Text(), payload.Read(&p.Reader), p.Text(), p.Uint(), p.Uint(), p.Bool(), "", ""}
	if h.Features&FeatureMoves != 0 {
		h.Secret, h.Ticket = p.Text(), p.Text()
	}
	if len(frame)-len(h.Ticket) > MaxHelloBytes {
		p.Fail("a hello has at most %d bytes besides its ticket", MaxHelloBytes)
	}
	return h, p.Err
}

// Welcome admits a client. A keyframe follows.
type Welcome struct {
	Features uint64 // the client's features that the server has too
	Room     string
	Player   ecs.Entity
	Resume   string // a secret with which to come back as this player
	Resumed  bool   // The Hello's resume token was good, and commands keep their sequence numbers.
	Received uint64 // the last command that the server has received
	TickRate int
	Limits   Limits
	Epoch    uint64 // changes when the room goes back to a save
	Run      uint64 // changes with every restore of the room, since a restore ends the players' server.lua scripts
	// Rollback, if set, says what has been undone since the Hello's epoch. It is sent only with
	// FeatureRollback.
	Rollback *Rollback
	// Notified is how many notifications the session's frames have carried or reported as dropped
	// since the room last started. It is sent only with FeatureTally.
	Notified uint64
	Kind     string // the room's kind; sent only with FeatureMoves
	// KindComponents names the components that only some kinds of room have. It is sent only with FeatureNames.
	KindComponents []string
}

// Rollback is how far a room has gone back.
type Rollback struct {
	Tick uint64 // the last tick that was not undone
	Kept uint64 // the client's last command that is known not to be undone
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
	dst = pack.AppendUint(pack.AppendBool(pack.AppendText(dst, w.Resume), w.Resumed), w.Received)
	for _, n := range []int{w.TickRate, w.Limits.CommandBytes, w.Limits.CommandsPerSecond, w.Limits.CommandBurst, w.Limits.CommandBytesPerSecond} {
		dst = pack.AppendUint(dst, n)
	}
	dst = pack.AppendUint(pack.AppendUint(dst, w.Epoch), w.Run)
	if w.Features&FeatureRollback != 0 {
		if dst = pack.AppendBool(dst, w.Rollback != nil); w.Rollback != nil {
			dst = pack.AppendUint(pack.AppendUint(dst, w.Rollback.Tick), w.Rollback.Kept)
		}
	}
	if w.Features&FeatureTally != 0 {
		dst = pack.AppendUint(dst, w.Notified)
	}
	if w.Features&FeatureMoves != 0 {
		dst = pack.AppendText(dst, w.Kind)
	}
	if w.Features&FeatureNames != 0 {
		dst = pack.AppendTexts(dst, w.KindComponents)
	}
	return dst
}

// ParseWelcome reads a Welcome.
func ParseWelcome(frame []byte) (Welcome, error) {
	p := newParser(frame, TypeWelcome)
	setting := func() int { return p.UpTo(MaxSetting, "a setting") }
	w := Welcome{p.Uint(), p.Text(), ecs.Entity(p.Uint()), p.Text(), p.Bool(), p.Uint(),
		setting(), Limits{setting(), setting(), setting(), setting()}, p.Uint(), p.Uint(), nil, 0, "", nil}
	if w.Features&FeatureRollback != 0 && p.Bool() {
		w.Rollback = &Rollback{p.Uint(), p.Uint()}
	}
	if w.Features&FeatureTally != 0 {
		w.Notified = p.Uint()
	}
	if w.Features&FeatureMoves != 0 {
		w.Kind = p.Text()
	}
	if w.Features&FeatureNames != 0 {
		w.KindComponents = p.Texts()
	}
	return w, p.Err
}
