package encoder

// A keyframe's work is spread over ticks, in a way that tells a client nothing about what it does
// not see. What every player sees comes first, and is limited by one budget for all viewers. Each
// viewer paces the rest by itself, since the sizes of other players' views are secret.

// A snapshotBudget bounds what one tick spends on the snapshots of stores that were never hidden.
type snapshotBudget struct {
	entities int // how many more may be encoded
	bytes    int // how many more may be sent
}

var fullBudget = snapshotBudget{entities: shardSize, bytes: 16 << 20}

// afford charges for a feed's snapshot. It returns false if the budget is used up.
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

// afford charges for encoding some entities. It returns false if they must wait for more credit.
func (p *pacer) afford(entities int) bool {
	if p.credit <= p.ahead*entities {
		return false
	}
	p.credit -= (p.ahead + 1) * entities
	return true
}
