package wire

import "github.com/tickwire/tickwire/internal/pack"

// Nodes lists the servers of a cluster, any of which can lead a client back to its room.
type Nodes struct{ Addresses []string }

// Append appends the frame.
func (n Nodes) Append(dst []byte) []byte {
	dst = pack.AppendUint(append(dst, byte(TypeNodes)), len(n.Addresses))
	for _, address := range n.Addresses {
		dst = pack.AppendText(dst, address)
	}
	return dst
}

// ParseNodes reads a Nodes.
func ParseNodes(frame []byte) (n Nodes, err error) {
	p := newParser(frame, TypeNodes)
	for range p.Items {
		n.Addresses = append(n.Addresses, p.Text())
	}
	return n, p.Finish()
}
