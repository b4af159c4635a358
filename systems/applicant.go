package systems

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Applicant is someone who asks to join.
type Applicant struct {
	Name     string
	Identity string // who the applicant has proved to be; empty for a guest
	Options  any    // for the OnJoin handlers; values as Emit takes them

	Account string // the account's id; if it is empty, the room derives one
	Hold    string // the token under which the server has claimed the account for the room; empty for no claim
	Profile []byte // the account's stored profile; empty for a new account
	// Takeover says that the server has made no claim, because the account had a seat in the room. Without that seat
	// the applicant gets ErrHoldEnded.
	Takeover bool

	Moved   *outbox.Moved // what Room.Moved returns to the handlers
	Invited bool          // the applicant may enter although the room is not open
}

func (a Applicant) append(dst []byte) []byte {
	dst = appendPayload(pack.AppendText(pack.AppendText(dst, a.Name), a.Identity), a.Options)
	dst = pack.AppendText(pack.AppendText(pack.AppendText(dst, a.Account), a.Hold), a.Profile)
	dst = pack.AppendBool(pack.AppendBool(pack.AppendBool(dst, a.Takeover), a.Invited), a.Moved != nil)
	if a.Moved != nil {
		dst = appendPayload(pack.AppendText(dst, a.Moved.From), a.Moved.Data)
	}
	return dst
}

// readApplicant reads an input of either kind of join.
func readApplicant(in *pack.Reader, kind inputKind) Applicant {
	a := Applicant{Name: in.Text(), Identity: in.Text(), Options: payload.Read(in)}
	if kind == inputJoin {
		return a
	}
	a.Account, a.Hold, a.Profile, a.Takeover, a.Invited = in.Text(), in.Text(), in.Bytes(), in.Bool(), in.Bool()
	if in.Bool() {
		a.Moved = &outbox.Moved{From: in.Text(), Data: payload.Read(in)}
	}
	return a
}
