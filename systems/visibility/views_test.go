package visibility_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems/visibility"
)

func TestViewsFollowTheRulesThroughRandomEdits(t *testing.T) {
	for seed := range uint64(48) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newScene(t, seed, visibility.Config{Sight: seed%3 > 0, LineOfSight: seed%3 == 2, Plane: space.Plane(seed % 2)})
			f := follower{common: map[ecs.Entity]bool{}, personal: map[ecs.Entity]entries{}}
			for step := range 400 {
				if step == 150 && seed%4 < 2 {
					s.ruled = true
					s.views.AddRule(s.Health.Component(), s.allows)
				} else if step == 250 {
					ecs.NewMap[hidingPlace](s.world) // a new component makes the views start over
				}
				for range 1 + s.rng.IntN(2) {
					s.step()
				}
				f.follow(s)
				s.views.Flush()
				s.entities = slices.DeleteFunc(s.entities, func(e ecs.Entity) bool { return !s.world.Alive(e) })
			}
		})
	}
}

type hidingPlace struct{ Depth int32 }

// step edits the scene, updates the views and holds them against the oracle.
func (s *scene) step() {
	before, version := s.answers(), s.views.Version()
	for range s.rng.IntN(4) {
		s.edit()
	}
	if s.rng.IntN(3) == 0 {
		s.editMap()
	}
	s.views.Update()
	s.look()
	for _, e := range s.entities {
		s.verify(e)
	}
	for question, answer := range s.answers() {
		if old, asked := before[question]; asked && old != answer && s.views.Version() == version {
			s.t.Fatalf("the answer for %v went from %v to %v within one version", question, old, answer)
		}
	}
}

type answer struct {
	access         visibility.Access
	common, public bool
}

// answers are by player and object.
func (s *scene) answers() map[[2]ecs.Entity]answer {
	answers := map[[2]ecs.Entity]answer{}
	for _, e := range s.entities {
		answers[[2]ecs.Entity{ecs.None, e}] = answer{common: s.views.Common(e), public: s.views.Public(e)}
		for _, player := range s.players {
			answers[[2]ecs.Entity{player, e}] = answer{access: s.views.Of(player).Access(e)}
		}
	}
	return answers
}

func (s *scene) verify(e ecs.Entity) {
	public := s.isCommon(e)
	for _, player := range s.players {
		v := s.views.Of(player)
		access := v.Access(e)
		got := rights{access.Reads(ecs.SendAll), access.Reads(ecs.SendTeam) && s.plans.Has(e), access.Reads(ecs.SendOwner) && s.Aim.Has(e)}
		if want := s.rightsOf(player, e); got != want || v.Sees(e) != want.public || access.Reads(ecs.SendNever) {
			s.t.Fatalf("player %v reads %+v of %v and sees it: %v; want %+v", player, got, e, v.Sees(e), want)
		}
		public = public && !s.isHidden(player, e)
	}
	if s.views.Common(e) != s.isCommon(e) || s.views.Public(e) != public {
		s.t.Fatalf("%v is common: %v, public: %v; want %v, %v", e, s.views.Common(e), s.views.Public(e), s.isCommon(e), public)
	}
}

type entries = map[ecs.Entity]visibility.Access

// A follower knows only what the lists of changes have told it.
type follower struct {
	common   map[ecs.Entity]bool
	personal map[ecs.Entity]entries
}

func (f *follower) follow(s *scene) {
	for _, e := range s.views.CommonChanges() {
		f.common[e] = s.views.Common(e)
	}
	for _, e := range s.entities {
		if f.common[e] != s.isCommon(e) {
			s.t.Fatalf("by the changes, %v is common: %v", e, f.common[e])
		}
	}
	for _, player := range s.players {
		if f.personal[player] == nil {
			f.personal[player] = entries{}
		}
		v, replayed, listed := s.views.Of(player), f.personal[player], entries{}
		for _, change := range v.Changes() {
			if replayed[change.Entity] = change.Access; change.Access == 0 {
				delete(replayed, change.Entity)
			}
		}
		for _, entry := range v.Personal() {
			listed[entry.Entity] = v.Access(entry.Entity)
		}
		if !maps.Equal(replayed, listed) || len(listed) != len(v.Personal()) {
			s.t.Fatalf("the changes of player %v give %v, but it lists %v", player, replayed, v.Personal())
		}
	}
}

func TestAnObjectLeavesSightATenthFartherOutThanItEnters(t *testing.T) {
	s := newScene(t, 0, visibility.Config{Sight: true})
	player := s.join()
	s.spawn(components.Owner{Player: player}, components.Position{}, components.Sight{Radius: 10})
	e, v := s.spawn(components.NetComponent{}, components.Position{}), s.views.Of(player)
	for _, at := range []struct {
		x    float32
		seen bool
	}{{10.1, false}, {10, true}, {10.9, true}, {9.9, true}, {10.99, true}, {11.01, false}, {10.5, false}, {9.9, true}} {
		s.Position.Get(e).X = at.x
		if s.views.Update(); v.Sees(e) != at.seen {
			t.Fatalf("at %v, seen is %v", at.x, v.Sees(e))
		}
	}
	if len(v.Changes()) != 3 {
		t.Errorf("the changes are %v, want in, out and in", v.Changes())
	}
}
