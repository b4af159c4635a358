package systems

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"

	"github.com/tickwire/tickwire/ecs"
)

// Rand returns the simulation's random numbers. Rules that use no other source run the same
// way for the same seed. Drawing a number panics while the world is frozen.
func (s *Simulation) Rand() *rand.Rand { return s.rand }

// Reseed restarts the random numbers as if Config.Seed had been seed.
func (s *Simulation) Reseed(seed uint64) {
	s.source.beforeChange("reseed")
	s.source.Seed(sha256.Sum256(binary.LittleEndian.AppendUint64(nil, seed)))
}

// undoableSource is a generator whose draws are undone with the world's journal. It checks
// the world at each draw, because a rule may keep the result of Rand.
type undoableSource struct {
	rand.ChaCha8
	world *ecs.World

	saved   rand.ChaCha8 // the state before the first change in an attempt of the journal
	savedIn uint64       // the number of that attempt
	restore func()
}

func newUndoableSource(world *ecs.World) *undoableSource {
	u := &undoableSource{world: world}
	u.restore = func() { u.ChaCha8 = u.saved }
	return u
}

func (u *undoableSource) beforeChange(action string) {
	mustNotBeFrozen(u.world, action)
	if j := u.world.Journal(); j.Recording() && u.savedIn != j.Attempt() {
		u.saved, u.savedIn = u.ChaCha8, j.Attempt()
		j.OnUndo(u.restore)
	}
}

func (u *undoableSource) Uint64() uint64 {
	u.beforeChange("draw a random number")
	return u.ChaCha8.Uint64()
}
