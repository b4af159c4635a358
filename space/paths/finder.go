package paths

import (
	"iter"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/space"
)

// When a Finder's lattices pass one of these limits, it drops them before the next search.
const maxChunks, maxLattices = 20_000, 256

// Finder finds ways over the terrain that it is given. The zero value is ready for SetTerrain.
type Finder struct {
	terrain  terrain
	version  uint64 // that of the walls when the lattices were made
	lattices map[body]*lattice
	pool     pool

	// These are kept for their memory.
	gathered []obstacle
	way      []space.Point
}

// SetTerrain gives the Finder the solid tiles, and the colliders that cannot move with their places. Call it again
// after either may have changed. What the Finder has worked out is kept if they have not.
func (f *Finder) SetTerrain(walls *space.Walls, immovable iter.Seq2[space.Point, *components.Collider]) {
	t := &f.terrain
	f.gathered = f.gathered[:0]
	for centre, c := range immovable {
		if t.work++; c.Response != components.Pass && centre.Finite() {
			f.gathered = append(f.gathered, obstacle{centre, body{space.OutlineOf(c), masks{c.Group, c.Hits}}})
		}
	}
	if !slices.Equal(f.gathered, t.obstacles) {
		t.obstacles, f.gathered = f.gathered, t.obstacles
		t.indexObstacles()
		f.lattices = nil
	}
	if walls != t.walls || walls.Version() != f.version {
		t.walls, f.version, f.lattices = walls, walls.Version(), nil
	}
}

// Forget drops the terrain and what has been worked out from it, so that later work does not depend on it.
func (f *Finder) Forget() {
	f.terrain.walls, f.terrain.obstacles, f.lattices = nil, f.terrain.obstacles[:0], nil
	f.terrain.indexObstacles()
}

// Work returns about how many nodes, rows of tiles and colliders have been looked at since the last call.
func (f *Finder) Work() (work int) {
	work, f.terrain.work = f.terrain.work, 0
	return work
}

// latticeFor returns the lattice on which a body looks for ways.
func (f *Finder) latticeFor(b body) *lattice {
	chunks := 0
	for _, l := range f.lattices {
		chunks += len(l.chunks)
	}
	if f.lattices == nil || chunks > maxChunks || len(f.lattices) > maxLattices {
		f.lattices = map[body]*lattice{}
	}
	class := f.terrain.classOf(b)
	l := f.lattices[class]
	if l == nil {
		l = newLattice(&f.terrain, class)
		f.lattices[class] = l
	}
	return l
}
