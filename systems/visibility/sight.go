package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/space/grid"
	"github.com/tickwire/tickwire/systems/visibility/internal/shadow"
)

// An object enters sight at the sight radius, and leaves it only beyond margin times that radius. So an object
// that moves back and forth across the edge is not sent again and again. Walls have no margin.
const margin = 1.1

// cellsPerRadius is the number of grid cells in the average sight radius. Smaller cells fit a circle more
// closely, but a query has to visit more of them.
const cellsPerRadius = 4

// One more thread is used for every seenPerThread objects in sight. Scanning fewer objects takes less time than
// waking a thread.
const seenPerThread = 8 << 10

// A sight holds the objects within range of a team, or of a player who has no team. Its eyes are the positions
// and radii of the objects with a Sight that belong to that team or player.
type sight struct {
	eyes   []eye
	seen   []ecs.Entity
	stayed int          // how many objects at the start of seen were there before the last scan; the rest have entered
	left   []ecs.Entity // the objects that left in the last scan
	unseen
}

// nearness is how close an object is to the eyes of the sight that is being scanned. It takes one
// byte, so that the values for a whole world stay in the processor's cache.
type nearness uint8

const (
	far      nearness = 0
	inMargin nearness = 2
	inRadius nearness = 3 // includes inMargin, so that the nearest of several eyes counts
)

type eye struct {
	components.Position
	radius float32
}

// updateSights brings every sight up to date with the objects that are on the grid.
func (v *Views) updateSights() {
	var eyes, reach float64
	for table := range v.eyes.Tables() {
		owners := v.ownershipOf(table)
		sights, positions := v.builtins.Sight.PeekColumn(table), v.builtins.Position.PeekColumn(table)
		for row, s := range sights {
			if shared := sightOf(owners.of(row)); shared != nil && s.Radius >= 0 {
				shared.eyes = append(shared.eyes, eye{positions[row], s.Radius})
				eyes, reach = eyes+1, reach+float64(s.Radius)
			}
		}
	}
	v.grid.Build(float32(reach / max(eyes, 1) / cellsPerRadius))
	v.chunks.entities, v.chunks.columns = v.config.Maps.Chunks()
	if v.config.LineOfSight {
		v.updateWalls()
	}
	seen := 0
	v.sights = v.sights[:0]
	for _, t := range v.teams {
		v.sights, seen = append(v.sights, &t.sight), seen+len(t.sight.seen)
	}
	for _, view := range v.views {
		v.sights, seen = append(v.sights, &view.sight), seen+len(view.sight.seen)
	}
	v.threads.Run((*scanJob)(v), len(v.sights), parallel.Threads(min(len(v.sights), seen/seenPerThread)))
}

// A scanner holds one thread's buffers for scanning.
type scanner struct {
	hits       []grid.Hit
	nearness   []nearness // by entity index; all far between scans
	caster     shadow.Caster
	candidates []grid.Hit // one eye's hits, before walls hide some
}

type scanJob Views

func (j *scanJob) Do(part, thread int) {
	if j.scanners[thread] == nil {
		j.scanners[thread] = new(scanner)
	}
	space := j.scanners[thread]
	scratch.Extend(&space.nearness, len(j.facts))
	(*Views)(j).scan(j.sights[part], space)
}

// sightOf returns the sight that an object with this owner and team contributes to. That is the sight of the
// owner's team, or the owner's own sight if the owner has no team. For an object without an owner, it is the
// sight of t.
func sightOf(owner *View, t *team) *sight {
	switch {
	case owner != nil && owner.currentTeam() != nil:
		return &owner.currentTeam().sight
	case owner != nil && owner.idle:
		return nil
	case owner != nil:
		return &owner.sight
	case t != nil:
		return &t.sight
	}
	return nil
}

func (v *Views) scan(s *sight, space *scanner) {
	space.hits = space.hits[:0]
	for _, eye := range s.eyes {
		first := len(space.hits)
		space.hits = v.appendSeen(space.hits, eye, space)
		markHits(space.nearness, space.hits[first:], eye.radius*eye.radius)
		if len(v.chunks.entities) > 0 {
			v.scanChunks(eye, space)
		}
	}
	s.left = s.left[:0]
	if len(s.eyes) > 0 {
		s.left = slices.Grow(s.left, usualChanges)
	}
	if v.hasNewObjects {
		s.dropReplaced(v.facts)
	}
	s.dropFar(space.nearness)
	s.takeNear(space.nearness, space.hits)
}

func markHits(near []nearness, hits []grid.Hit, radius2 float32) {
	for _, hit := range hits {
		var within nearness // A value of 0 or 1 needs no branch, which would often be mispredicted.
		if hit.Distance2 <= radius2 {
			within = 1
		}
		near[hit.Entity.Index()] |= inMargin | within
	}
}

// dropReplaced drops the objects whose index has passed to another entity.
func (s *sight) dropReplaced(known []facts) {
	for i, e := range slices.Backward(s.seen) {
		if known[e.Index()].entity != e {
			s.drop(i)
		}
	}
}

// dropFar drops the objects that are out of range, and clears the nearness of those that stay.
// Afterwards only objects that are not yet in seen have a nearness.
func (s *sight) dropFar(near []nearness) {
	for i := 0; ; s.drop(i) {
		if i += unmarkLeading(near, s.seen[i:]); i == len(s.seen) {
			return
		}
	}
}

// unmarkLeading clears the nearness of the objects before the first far object, and returns their
// number.
func unmarkLeading(near []nearness, objects []ecs.Entity) int {
	for i, e := range objects {
		if near[e.Index()] == far {
			return i
		}
		near[e.Index()] = far
	}
	return len(objects)
}

func (s *sight) drop(i int) {
	last := len(s.seen) - 1
	s.left = append(s.left, s.seen[i])
	s.seen[i], s.seen = s.seen[last], s.seen[:last]
}

// takeNear adds the objects that have come within the radius, and clears all remaining nearness.
func (s *sight) takeNear(near []nearness, hits []grid.Hit) {
	s.stayed = len(s.seen)
	for _, hit := range hits {
		if near[hit.Entity.Index()] == inRadius {
			s.seen = append(s.seen, hit.Entity)
		}
		near[hit.Entity.Index()] = far
	}
}
