package visibility_test

import (
	"maps"
	"math"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// The oracle states the rules of visibility for one player and one object at a time.

// A side is a team, or a player without one.
type side struct {
	player ecs.Entity
	team   int32
}

type sighting struct {
	side
	object ecs.Entity
}

func (s *scene) ownerOf(e ecs.Entity) ecs.Entity {
	if !s.Player.Has(e) {
		owner := s.Owner.Get(e)
		if owner == nil {
			return ecs.None
		}
		e = owner.Player
	}
	if s.views.Of(e) == nil {
		return ecs.None
	}
	return e
}

// teamOf returns 0 for none; the teams of a scene count from 1.
func (s *scene) teamOf(e ecs.Entity) int32 {
	for _, holder := range []ecs.Entity{e, s.ownerOf(e)} {
		if team := s.Team.Get(holder); team != nil {
			return team.ID
		}
	}
	return 0
}

func (s *scene) sideOf(player ecs.Entity) side {
	if team := s.Team.Get(player); team != nil {
		return side{team: team.ID}
	}
	return side{player: player}
}

func (s *scene) isRanged(e ecs.Entity) bool {
	return s.config.Sight && s.Net.Has(e) && (s.Position.Has(e) || s.TileChunk.Has(e)) && !s.Net.Get(e).Always
}

func (s *scene) isRuled(e ecs.Entity) bool { return s.ruled && s.Health.Has(e) }

// allows is the game's own rule, for objects with Health.
func (s *scene) allows(player, object ecs.Entity) bool {
	return (uint32(s.Health.Get(object).Current)+player.Index())%3 != 0
}

// look works out what each side has in sight, given what it had before.
func (s *scene) look() {
	before, playing := s.inSight, map[side]bool{}
	s.inSight = map[sighting]bool{}
	for _, player := range s.players {
		playing[s.sideOf(player)] = true
	}
	for _, eye := range s.entities {
		looker := side{team: s.teamOf(eye)}
		if owner := s.ownerOf(eye); owner != ecs.None {
			looker = s.sideOf(owner)
		}
		if !s.Sight.Has(eye) || !s.Position.Has(eye) || !playing[looker] {
			continue
		}
		for _, e := range s.entities {
			if s.isRanged(e) && s.reaches(eye, e, before[sighting{looker, e}]) {
				s.inSight[sighting{looker, e}] = true
			}
		}
	}
	// The margin holds only what some player of the side has seen.
	maps.DeleteFunc(s.inSight, func(at sighting, _ bool) bool {
		return !slices.ContainsFunc(s.players, func(player ecs.Entity) bool {
			return s.sideOf(player) == at.side && s.rightsOf(player, at.object).public
		})
	})
}

// reaches reports whether an eye has a ranged object in sight.
func (s *scene) reaches(eye, e ecs.Entity, wasSeen bool) bool {
	reach, a, b := s.Sight.Get(eye).Radius, s.Position.Get(eye), s.Position.Get(e)
	from, margin := s.config.Plane.Project(*a), float32(1)
	if wasSeen {
		margin = 1.1
	}
	if reach < 0 {
		return false
	}
	if b == nil {
		const side = components.ChunkSide
		chunks, _ := s.config.Maps.Chunks()
		left, bottom := float64(s.TileChunk.Get(e).X*side), float64(s.TileChunk.Get(e).Y*side)
		distance := math.Hypot(from.X-min(max(from.X, left), left+side), from.Y-min(max(from.Y, bottom), bottom+side))
		return slices.Contains(chunks, e) && distance <= float64((reach+side)*margin)
	}
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return x*x+y*y+z*z <= (reach*margin)*(reach*margin) &&
		(!s.config.LineOfSight || isInLine(s.config.Maps.Walls(), from, s.config.Plane.Project(*b)))
}

func (s *scene) isCommon(e ecs.Entity) bool {
	return s.Net.Has(e) && s.Net.Get(e).To == components.ToAll && !s.isRanged(e) && !s.isRuled(e)
}

func (s *scene) isHidden(player, e ecs.Entity) bool {
	table, _ := s.world.Locate(e)
	return table != nil && s.hidden[hiding{player, table.Store()}]
}

// rights are the fields of an object that a player reads.
type rights struct{ public, team, owner bool }

func (s *scene) rightsOf(player, e ecs.Entity) rights {
	net := s.Net.Get(e)
	owns := s.ownerOf(e) == player
	allied := owns || s.teamOf(e) != 0 && s.teamOf(e) == s.sideOf(player).team
	switch {
	case net == nil, s.isHidden(player, e):
		return rights{}
	case s.idle[player]:
		return rights{public: s.isCommon(e)}
	case net.To == components.ToOwner && !owns, net.To == components.ToTeam && !allied,
		s.isRanged(e) && !owns && !s.inSight[sighting{s.sideOf(player), e}],
		s.isRuled(e) && !s.allows(player, e):
		return rights{}
	}
	return rights{true, allied && s.plans.Has(e), owns && s.Aim.Has(e)}
}
