//go:build !purego

package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/parallel/simd"
)

func move(positions []components.Position, velocities []components.Velocity, delta float32) {
	if simd.AVX {
		moveAVX(positions, velocities[:len(positions)], delta)
	} else {
		movePortably(positions, velocities, delta)
	}
}

// moveAVX needs a velocity for each position.
//
//go:noescape
func moveAVX(positions []components.Position, velocities []components.Velocity, delta float32)
