package netsync

import "github.com/tickwire/tickwire/internal/wire"

// NodeList tells clients which other nodes of a cluster to ask for the room if this server
// falls silent.
type NodeList struct {
	sessions *Sessions
	frame    []byte // nil outside a cluster
}

// Set sends the addresses to every client, now and whenever one connects. Each is a HOST:PORT.
func (n *NodeList) Set(addresses []string) {
	n.frame = wire.Nodes{Addresses: addresses}.Append(nil)
	for _, s := range n.sessions.list {
		n.sendTo(s.link)
	}
}

func (n *NodeList) sendTo(link *Link) {
	if link != nil && n.frame != nil {
		link.queue(n.frame)
	}
}
