package netsync

import "github.com/tickwire/tickwire/internal/wire"

// SetNodes tells every client, now and when it connects, where else to ask for the room
// if this server falls silent. Each address is a HOST:PORT.
func (r *Replicator) SetNodes(addresses []string) {
	r.nodes = wire.Nodes{Addresses: addresses}.Append(nil)
	for _, s := range r.sessions {
		if s.link != nil {
			s.link.queue(r.nodes)
		}
	}
}
