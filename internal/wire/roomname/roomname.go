// Package roomname says which names a room can have, and which of them are reserved for rooms that a game creates.
package roomname

import (
	"encoding/base32"
	"strings"
)

// MaxLength is the length of the longest name.
const MaxLength = 64

const (
	alphabet = "abcdefghijklmnopqrstuvwxyz0123456789_-"

	// The name of a created room is its kind, the separator and a secret.
	separator      = "--"
	secretAlphabet = "abcdefghijklmnopqrstuvwxyz234567"
	secretLength   = 21
)

var secrets = base32.NewEncoding(secretAlphabet).WithPadding(base32.NoPadding)

// Valid reports whether a room can have this name: 1 to 64 of a-z, 0-9, _ and -.
func Valid(name string) bool {
	return name != "" && len(name) <= MaxLength && strings.Trim(name, alphabet) == ""
}

// Created returns the name of a created room, such as "dungeon--k3vq7mzt2hxw5bn4rc6ya".
func Created(kind string, secret [16]byte) string {
	kind = kind[:min(len(kind), MaxLength-len(separator)-secretLength)]
	return kind + separator + secrets.EncodeToString(secret[:])[:secretLength]
}

// IsCreated reports whether a name has the form that Created returns. A player cannot start such a room.
func IsCreated(name string) bool {
	at := len(name) - secretLength
	return at > len(separator) && strings.HasSuffix(name[:at], separator) && strings.Trim(name[at:], secretAlphabet) == ""
}
