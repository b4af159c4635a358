package probe

import (
	"crypto/rand"
	"time"

	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// measureFor is how long ticks are measured after the inspector's last request for the room.
const measureFor = 10 * time.Second

// Probe reads one room for the inspector.
type Probe struct {
	room       *systems.Room
	replicator *netsync.Replicator
	run        string // see Overview.Run

	faults   []Fault // the latest last
	commands []*SentCommand
	measured *measurements // nil unless the inspector has asked for the room within measureFor
}

type measurements struct {
	lookedAt time.Time
	ticks    tickLog
	readings []reading // the latest last
}

// New returns a probe for a room, and starts collecting the room's faults.
func New(room *systems.Room, replicator *netsync.Replicator) *Probe {
	p := &Probe{room: room, replicator: replicator, run: rand.Text()}
	room.Faults().Watch(p.noteFault)
	return p
}

// Ticked must be called after every tick.
func (p *Probe) Ticked() {
	switch m := p.measured; {
	case m == nil:
	case time.Since(m.lookedAt) > measureFor:
		p.measured = nil
		p.replicator.Sender.SetMetered(false)
	default:
		m.ticks.add(p.room.Now().Number, p.room.Timings())
	}
}

// look starts the measurements, or keeps them going.
func (p *Probe) look() *measurements {
	if p.measured == nil {
		p.measured = &measurements{}
		p.measured.ticks.add(p.room.Now().Number, p.room.Timings())
		p.replicator.Sender.SetMetered(true)
	}
	p.measured.lookedAt = time.Now()
	return p.measured
}
