package probe

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync"
)

// rateSeconds is the room time over which rates are averaged, once the measurements have run that long.
const rateSeconds = 3

// Traffic is what a room has lately sent and received, in bytes per second of room time.
type Traffic struct {
	// Seconds is the span that the rates cover. It is 0 until a tick has followed the first request.
	Seconds    float64            `json:"seconds"`
	Components []ComponentTraffic `json:"components"`
	Clients    []ClientTraffic    `json:"clients"`
}

// ComponentTraffic is a component's updates to all clients, before compression.
type ComponentTraffic struct {
	Name string  `json:"name"`
	Sent float64 `json:"sent"`
}

// ClientTraffic is the frames of one connection.
type ClientTraffic struct {
	Player   ecs.Entity `json:"player"`
	Name     string     `json:"name"`
	Sent     float64    `json:"sent"`
	Received float64    `json:"received"`
}

// A reading holds the values of the counters after one tick.
type reading struct {
	seconds     float64
	bits        []uint64 // by component id
	connections map[ecs.Entity]netsync.Connection
}

// Traffic returns the rates, by comparing the counters with an earlier reading.
func (p *Probe) Traffic() Traffic {
	then, now := p.look().addReading(p.read())
	traffic := Traffic{Seconds: now.seconds - then.seconds, Components: []ComponentTraffic{}, Clients: []ClientTraffic{}}
	if traffic.Seconds == 0 {
		return traffic
	}
	for id, bits := range now.bits {
		if id < len(then.bits) {
			bits -= then.bits[id]
		}
		if now.bits[id] > 0 {
			name := p.room.World().Components()[id].Name()
			traffic.Components = append(traffic.Components, ComponentTraffic{name, float64(bits) / 8 / traffic.Seconds})
		}
	}
	for _, player := range p.room.Players() {
		if c, isConnected := now.connections[player]; isConnected {
			before := then.connections[player]
			if c.BytesSent < before.BytesSent || c.BytesReceived < before.BytesReceived {
				before = netsync.Connection{} // The client has reconnected, so its counters started again.
			}
			traffic.Clients = append(traffic.Clients, ClientTraffic{
				Player: player, Name: p.nameOf(player),
				Sent:     float64(c.BytesSent-before.BytesSent) / traffic.Seconds,
				Received: float64(c.BytesReceived-before.BytesReceived) / traffic.Seconds,
			})
		}
	}
	return traffic
}

func (p *Probe) read() reading {
	r := reading{p.room.Now().Seconds, p.replicator.Sender.ComponentBits(), map[ecs.Entity]netsync.Connection{}}
	for _, player := range p.room.Players() {
		if c, isConnected := p.replicator.Sessions.Connection(player); isConnected {
			r.connections[player] = c
		}
	}
	return r
}

// addReading keeps one reading a tick, and returns the two ends of the span to average over.
func (m *measurements) addReading(r reading) (then, now reading) {
	if n := len(m.readings); n == 0 || m.readings[n-1].seconds != r.seconds {
		m.readings = append(m.readings, r)
	}
	for len(m.readings) > 2 && r.seconds-m.readings[1].seconds >= rateSeconds {
		m.readings = m.readings[1:]
	}
	return m.readings[0], r
}
