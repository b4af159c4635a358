package ecs

// LocalGeneration is the lowest generation of the ids that a follower makes itself. The world that it follows
// would have to use one index 268 million times to reach it.
const LocalGeneration = 1 << 28

// Follow is for Tickwire's own packages. It makes a world a follower, which takes ids from another world through
// Store.SpawnAs, as a mirror does, and can also spawn entities of its own. Their ids differ from all of the other
// world's, but their indexes may not, so despawn them before calling SpawnAs.
func (w *World) Follow() { w.firstGeneration = LocalGeneration }

// Forget despawns an entity that has left the world which w follows. Its index is left to that world. Do not call
// Forget during a loop.
func (w *World) Forget(e Entity) {
	if at, alive := w.locate(e); alive {
		w.tables[at.table].swapRemove(int(at.row), w.locations)
		w.release(e, false)
	}
}
