package visibility_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems/visibility"
)

// Plan has a field for the team. The built-in Aim has fields for the owner.
type Plan struct {
	Step int32 `net:"team"`
}

type hiding struct {
	player ecs.Entity
	store  *ecs.Store
}

// A scene is a world that is edited at random.
type scene struct {
	*components.Builtins
	t     *testing.T
	rng   *rand.Rand
	world *ecs.World
	views *visibility.Views
	plans ecs.Map[Plan]

	config   visibility.Config
	ruled    bool
	entities []ecs.Entity // the dead too, for a while
	players  []ecs.Entity
	hidden   map[hiding]bool
	idle     map[ecs.Entity]bool
	inSight  map[sighting]bool
}

func newScene(t *testing.T, seed uint64, config visibility.Config) *scene {
	world := ecs.NewWorld(ecs.Config{})
	builtins := components.Register(world)
	config.Maps = space.NewMaps(world)
	return &scene{
		Builtins: builtins, t: t, rng: rand.New(rand.NewPCG(seed, 0)), world: world,
		views: visibility.New(world, builtins, config), plans: ecs.NewMap[Plan](world), config: config,
		hidden: map[hiding]bool{}, idle: map[ecs.Entity]bool{},
	}
}

func pick[T any](s *scene, from []T) (chosen T) {
	if len(from) > 0 {
		chosen = from[s.rng.IntN(len(from))]
	}
	return chosen
}

func (s *scene) anyStore() *ecs.Store {
	return s.world.Store(pick(s, []string{"main", "map", "items"}))
}

// anyValue keeps to whole and half coordinates, so that no rounding decides what is in sight.
func (s *scene) anyValue() any {
	n := s.rng.Int32N
	return pick(s, []any{
		components.NetComponent{To: components.Recipients(n(3)), Always: n(4) == 0},
		components.NetComponent{},
		components.Position{X: float32(n(12)), Y: float32(n(12)), Z: float32(n(2))},
		components.Position{X: float32(n(24)) / 2, Y: float32(n(12)) / 2, Z: float32(n(12)) / 2},
		components.Position{X: float32(n(12))},
		components.Owner{Player: pick(s, s.players)},
		components.Owner{Player: pick(s, s.players)},
		components.Team{ID: 1 + n(3)},
		components.Sight{Radius: float32(n(9) - 1)},
		components.Health{Current: n(3)},
		components.Aim{},
		Plan{},
	})
}

func (s *scene) spawn(values ...any) ecs.Entity {
	e, err := s.anyStore().Spawn(nil, values...)
	testkit.NoError(s.t, err)
	s.entities = append(s.entities, e)
	return e
}

func (s *scene) join() ecs.Entity {
	player := s.spawn(components.NetComponent{}, components.Player{})
	s.players = append(s.players, player)
	s.views.Add(player)
	return player
}

func (s *scene) edit() {
	e, player := pick(s, s.entities), pick(s, s.players)
	if s.rng.IntN(5) == 0 {
		e = player
	}
	switch n := s.rng.IntN(100); {
	case n < 12:
		e = s.spawn(components.NetComponent{})
		for range 6 {
			testkit.NoError(s.t, s.world.Add(e, s.anyValue()))
		}
	case n < 15 && len(s.players) < 5:
		s.join()
	case n < 27:
		s.world.Despawn(pick(s, s.entities))
	case n < 47 && s.Position.Has(e):
		s.Position.Get(e).X += float32(s.rng.IntN(3) - 1)
	case n < 72 && s.world.Alive(e):
		testkit.NoError(s.t, s.world.Add(e, s.anyValue()))
	case n < 90 && s.world.Alive(e):
		if table, _ := s.world.Locate(e); len(table.Components()) > 0 {
			s.world.Remove(e, pick(s, table.Components()))
		}
	case n >= 90 && player != ecs.None:
		s.editView(player)
	}
}

// editMap mostly changes the tiles among which the objects are. The far chunks of a map lie around the edge of sight.
func (s *scene) editMap() {
	switch n, current := s.rng.IntN(100), s.config.Maps.Current(); {
	case n < 2 || current == nil:
		_, err := s.config.Maps.New(12+s.rng.IntN(90), 12+s.rng.IntN(60), space.MapOptions{})
		testkit.NoError(s.t, err)
	case n < 3:
		s.world.Despawn(current.Entity())
	default:
		for range 3 {
			testkit.NoError(s.t, current.SetSolid(s.rng.Float64()*12, s.rng.Float64()*12, s.rng.IntN(4) == 0))
		}
	}
	chunks, _ := s.config.Maps.Chunks()
	for _, e := range chunks {
		if e != ecs.None && !slices.Contains(s.entities, e) {
			s.entities = append(s.entities, e)
		}
	}
}

func (s *scene) editView(player ecs.Entity) {
	switch n, on := s.rng.IntN(10), s.rng.IntN(3) == 0; {
	case n < 5:
		store := s.anyStore()
		s.hidden[hiding{player, store}] = on
		s.views.Of(player).SetHidden(store, on)
	case n < 8:
		s.idle[player] = on
		s.views.Of(player).SetIdle(on)
	default:
		s.players = slices.DeleteFunc(s.players, func(other ecs.Entity) bool { return other == player })
		s.views.Remove(player)
		s.world.Despawn(player)
	}
}
