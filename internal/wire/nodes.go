package wire

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Nodes lists the servers of a cluster, any of which can lead a client back to its room.
type Nodes struct{ Addresses []string }

// ValidAddress reports whether a text can name a node: it is a HOST:PORT, just as a join URL has it.
func ValidAddress(address string) bool {
	url, err := transport.ParseURL(transport.URL{Host: address}.String())
	return err == nil && url.Host == address
}

// Append appends the frame.
func (n Nodes) Append(dst []byte) []byte {
	return pack.AppendTexts(append(dst, byte(TypeNodes)), n.Addresses)
}

// ParseNodes reads a Nodes.
func ParseNodes(frame []byte) (n Nodes, err error) {
	p := newParser(frame, TypeNodes)
	n.Addresses = p.Texts()
	return n, p.Finish()
}
