package encoder

import "github.com/tickwire/tickwire/ecs"

// Meter adds up, by component id, the bits of the updates that viewers get, before
// compression. A shared feed counts once for each viewer. Its snapshots do not count.
type Meter [ecs.MaxComponents]uint64

func (m *Meter) charge(groups []*group) {
	if m == nil {
		return
	}
	for _, g := range groups {
		m[g.Component] += uint64(g.bits)
	}
}
