package outbox

import (
	"crypto/sha256"
	"encoding/hex"
)

// AccountID returns the id that follows from a sign-in's identity, or from a guest's secret if the identity is empty.
func AccountID(identity, secret string) string {
	source := "identity:" + identity
	if identity == "" {
		source = "guest:" + secret
	}
	hash := sha256.Sum256([]byte(source))
	return hex.EncodeToString(hash[:16])
}
