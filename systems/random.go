package systems

import "math/rand/v2"

// guardedSource is the room's generator. It is checked at each draw, since a rule may keep
// the result of Room.Rand.
type guardedSource struct {
	rules *Rules
	rand.ChaCha8

	saved   rand.ChaCha8 // the state before the first change in an attempt
	savedIn uint64       // that attempt of the world's journal
	restore func()
}

func newGuardedSource(rules *Rules) *guardedSource {
	g := &guardedSource{rules: rules}
	g.restore = func() { g.ChaCha8 = g.saved }
	return g
}

// change comes before the generator's state changes.
func (g *guardedSource) change(action string) {
	g.rules.mustBeThawed(action)
	if j := g.rules.world.Journal(); j.Recording() && g.savedIn != j.Attempt() {
		g.saved, g.savedIn = g.ChaCha8, j.Attempt()
		j.OnUndo(g.restore)
	}
}

func (g *guardedSource) Uint64() uint64 {
	g.change("draw a random number")
	return g.ChaCha8.Uint64()
}
