package benchmarks

import "time"

// baselineEntities is part of the definition of u.
const baselineEntities = 100_000

type (
	position struct{ X, Y float32 }
	velocity struct{ X, Y float32 }
)

// delta is a power of two, so that sums of steps are exact and can be checked.
const delta float32 = 1.0 / 32

// velocityOf gives neighbouring entities different velocities, so that a check can tell them
// apart.
func velocityOf(i int) velocity { return velocity{float32(1 + i%7), float32(-1 - i%5)} }

// A baseline is the loop that defines u.
type baseline struct {
	positions  []position
	velocities []velocity
}

func newBaseline() *baseline {
	b := &baseline{make([]position, baselineEntities), make([]velocity, baselineEntities)}
	for i := range b.velocities {
		b.velocities[i] = velocityOf(i)
	}
	return b
}

// unit measures the current length of one u in nanoseconds. It takes a median, so that the
// first pass, whose caches the workload has emptied, does not distort it.
func (b *baseline) unit() float64 {
	var passes [5]time.Duration
	for i := range passes {
		start := time.Now()
		move(b.positions, b.velocities, delta)
		passes[i] = time.Since(start)
	}
	return float64(max(median(passes[:]), 1)) / baselineEntities
}

// move is not inlined, so that dt is a variable, as it is in a game.
//
//go:noinline
func move(pos []position, vel []velocity, dt float32) {
	for i := range pos {
		pos[i].X += vel[i].X * dt
		pos[i].Y += vel[i].Y * dt
	}
}
