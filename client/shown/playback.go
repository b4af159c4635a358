package shown

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// While nobody draws, as in a hidden tab, at most maxQueued ticks wait. Older ones are applied at once.
const maxQueued = 128

// A playback applies the confirmed ticks to the stage when they are due. Between two ticks the objects are as the
// later tick has them, except for their poses, which are on their way.
type playback struct {
	stage            *stage
	overlay          *overlay
	queue            []queuedTick
	start, end       uint64 // The moves run from the tick start to the tick end.
	moves, lastMoves map[ecs.Entity]move
}

type queuedTick struct {
	tick    uint64
	changes []change
}

func newPlayback(s *stage, o *overlay, tick uint64) playback {
	return playback{stage: s, overlay: o, start: tick, end: tick, moves: map[ecs.Entity]move{}, lastMoves: map[ecs.Entity]move{}}
}

// show brings the stage to a tick that has arrived, and returns the tick that is shown.
func (p *playback) show(tick float64) float64 {
	tick = max(tick, float64(p.start))
	for tick > float64(p.end) {
		p.applyNext()
	}
	if tick < float64(p.end) {
		p.pose((float64(p.end) - tick) / float64(p.end-p.start))
	} else {
		p.pose(0)
	}
	return tick
}

func (p *playback) pose(left float64) {
	for e, m := range p.moves {
		if m.glides && !p.overlay.covered[cmp.Or(p.overlay.aliases.byAlias[e], e)] {
			p.stage.setPose(e, m.at(left))
		}
	}
}

func (p *playback) applyNext() {
	next := p.queue[0]
	p.queue = slices.Delete(p.queue, 0, 1)
	p.pose(0)
	p.start, p.end = p.end, next.tick
	p.moves, p.lastMoves = p.lastMoves, p.moves
	clear(p.moves)
	for _, c := range next.changes {
		if !p.overlay.covers(c.entity) {
			p.apply(c)
		}
	}
	for e, m := range p.moves {
		p.moves[e] = p.stage.moveFrom(e, m.from, float64(max(p.end-p.start, 1)), p.lastMoves[e].pace)
	}
}

func (p *playback) apply(c change) {
	s, e := p.stage, p.overlay.aliases.of(c.entity)
	switch {
	case c.isGone:
		s.world.Despawn(e)
		return
	case c.kind == ecs.Removed:
		s.remove(e, c.schema)
		return
	case c.kind == ecs.Added && !s.world.Alive(e):
		// One of the player's objects, which are shown earlier, may have the index already.
		if !p.overlay.covered[s.world.EntityAt(e.Index())] {
			s.spawn(e, c.origin)
		}
	case c.kind == ecs.Changed && (c.schema.Name() == "Position" || c.schema.Name() == "Shape"):
		if _, isMoving := p.moves[e]; !isMoving && s.has(e, s.position[0]) {
			p.moves[e] = move{from: s.pose(e)}
		}
	}
	s.set(e, c.value)
}
