package encoder

// A keyframe's work is spread over ticks, in a way that tells a client nothing of what it
// does not see. What every player sees comes first, out of one allowance for all viewers.
// The rest each viewer paces by itself, since the sizes of the others' views are secret.

// An allowance bounds what one tick spends on the snapshots of stores that were never hidden.
type allowance struct {
	entities int // to encode
	bytes    int // to hand out
}

var fullAllowance = allowance{entities: shardSize, bytes: 16 << 20}

// afford charges a snapshot, unless the allowance is used up.
func (a *allowance) afford(f *sharedFeed) bool {
	if a.bytes <= 0 || f.snapshot == nil && a.entities <= 0 {
		return false
	}
	if f.snapshot == nil {
		a.entities -= len(f.roster)
	}
	a.bytes -= len(f.snapshotOnce())
	return true
}

// A pace spreads out the rest of one viewer's keyframe. It assumes that those who have
// started before it in the same tick see as much as it does, and leaves room for them.
type pace struct {
	ahead  int // how many those are
	credit int // in entities
}

// earn is called in each tick in which the viewer could go on.
func (p *pace) earn() { p.credit += fullAllowance.entities }

// afford charges the encoding of some entities, unless they have to wait.
func (p *pace) afford(entities int) bool {
	if p.credit <= p.ahead*entities {
		return false
	}
	p.credit -= (p.ahead + 1) * entities
	return true
}
