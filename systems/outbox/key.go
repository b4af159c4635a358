package outbox

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// Nonce is the secret of one run of a room, from its start or restore until it stops. Keys and names come from it, so
// that they never repeat and cannot be guessed, and are the same in a replay.
type Nonce [16]byte

// NewNonce returns a random nonce.
func NewNonce() (n Nonce) {
	_, _ = rand.Read(n[:]) // It cannot fail.
	return n
}

// Secret returns bytes that depend on the nonce, a purpose and a number, and that tell nothing about the nonce.
func (n Nonce) Secret(purpose string, number uint64) [16]byte {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(n[:], number), purpose...))
	return [16]byte(sum[:])
}

// Token is Secret as 32 hexadecimal digits.
func (n Nonce) Token(purpose string, number uint64) string {
	secret := n.Secret(purpose, number)
	return hex.EncodeToString(secret[:])
}

// Run returns the number that stands for the nonce in keys. It is no secret, and fits an int64.
func (n Nonce) Run() uint64 {
	secret := n.Secret("run", 0)
	return binary.LittleEndian.Uint64(secret[:]) >> 1
}

// Key tells an entry from every other entry of every room.
type Key struct {
	Run    uint64 // the run of the room that made the entry
	Number uint64 // counts the room's entries from 1, and goes on counting after a restore
}

func (k Key) String() string { return fmt.Sprintf("%016x-%d", k.Run, k.Number) }
