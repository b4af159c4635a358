package tickets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
)

// Sealer encrypts and authenticates tickets. It is safe for concurrent use.
type Sealer struct {
	// The rooms that share a sealer share this too.
	Forwarding Forwarding

	cipher cipher.AEAD
}

// NewSealer returns a sealer whose key is derived from a server's private key, or is random if that is nil.
func NewSealer(identity []byte) *Sealer {
	if identity == nil {
		identity = []byte(rand.Text())
	}
	// These calls fail only for sizes other than the ones given here. A new layout of tickets needs a new label.
	key, _ := hkdf.Key(sha256.New, identity, nil, "tickwire tickets 1", 32)
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return &Sealer{cipher: aead}
}

// Transfer returns the frame that sends a client on with a ticket. The reason is empty unless the client has been turned away.
func (s *Sealer) Transfer(t Ticket, reason string) wire.Close {
	return wire.Close{Code: wire.CloseTransfer, Reason: reason, Room: t.To, Ticket: string(s.cipher.Seal(nil, nil, t.Append(nil), nil))}
}

// Open returns the ticket that a client has presented, or nil if it has expired or was not sealed with this key.
func (s *Sealer) Open(sealed string, now time.Time) *Ticket {
	plain, err := s.cipher.Open(nil, nil, []byte(sealed), nil)
	if err != nil {
		return nil
	}
	in := pack.Reader{Rest: plain, Malformed: wire.ErrMalformed}
	if t := Read(&in); in.Finish() == nil && now.Before(t.Expires) {
		return &t
	}
	return nil
}
