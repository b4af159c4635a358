//go:build !purego

package systems

import (
	"golang.org/x/sys/cpu"

	"github.com/tickwire/tickwire/components"
)

func move(positions []components.Position, velocities []components.Velocity, delta float32) {
	if cpu.X86.HasAVX {
		moveAVX(positions, velocities[:len(positions)], delta)
	} else {
		movePortably(positions, velocities, delta)
	}
}

// moveAVX needs a velocity for each position.
//
//go:noescape
func moveAVX(positions []components.Position, velocities []components.Velocity, delta float32)
