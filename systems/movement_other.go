//go:build !amd64 || purego

package systems

import "github.com/tickwire/tickwire/components"

func move(positions []components.Position, velocities []components.Velocity, delta float32) {
	movePortably(positions, velocities, delta)
}
