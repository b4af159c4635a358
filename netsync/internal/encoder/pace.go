package encoder

// A keyframe's work is spread over several ticks, so that its timing tells a client nothing about objects that
// the client cannot see. The objects that every player sees are sent first, under one budget for all viewers.
// Each viewer paces the rest by itself, since the sizes of other players' views are secret.

// A snapshotBudget bounds what one tick spends on the snapshots of stores that were never hidden.
type snapshotBudget struct {
	entities int // how many more may be encoded
	bytes    int // how many more may be sent
}

var fullBudget = snapshotBudget{entities: shardSize, bytes: 16 << 20}

// afford deducts a feed's snapshot from the budget. It returns false if the budget is already used up.
func (b *snapshotBudget) afford(f *sharedFeed) bool {
	if b.bytes <= 0 || f.snapshot == nil && b.entities <= 0 {
		return false
	}
	if f.snapshot == nil {
		b.entities -= len(f.roster)
	}
	b.bytes -= len(f.snapshotOnce())
	return true
}

// A pacer spreads out the rest of one viewer's keyframe. It assumes that the viewers that started
// earlier in the same tick see as much as this viewer does, and leaves time for them.
type pacer struct {
	ahead  int // how many viewers started earlier in the same tick
	credit int // in entities
}

// earn adds one tick's credit. It is called in each tick in which the viewer could make progress.
func (p *pacer) earn() { p.credit += fullBudget.entities }

// afford deducts the cost of encoding this many entities from the credit. It returns false if the viewer must
// wait for more credit.
func (p *pacer) afford(entities int) bool {
	if p.credit <= p.ahead*entities {
		return false
	}
	p.credit -= (p.ahead + 1) * entities
	return true
}
