package modscript

import (
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
)

const (
	indexCost            = 2 // the instructions that are charged for indexing an entity
	chunksPerInstruction = 4
)

// surroundings is the spacebind.Source of a module. At a step's first question it indexes what the player sees,
// and nothing else. So no hidden thing can affect an answer, or the work that the script is charged for.
type surroundings struct {
	view *view
	maps func() *space.Maps
	seen space.SeenWalls

	scene *scene // nil until a step's first question
}

// A scene holds the indexes of one step.
type scene struct {
	places                             space.Places
	obstacles                          space.Obstacles
	finder                             paths.Finder
	hasPlaces, hasObstacles, hasFinder bool
}

// spareScenes lets all scripts share the memory of a few scenes, since a script needs one only during its step.
var spareScenes = sync.Pool{New: func() any { return new(scene) }}

func (s *surroundings) currentScene() *scene {
	if s.scene == nil {
		s.scene = spareScenes.Get().(*scene)
		s.scene.hasPlaces, s.scene.hasObstacles, s.scene.hasFinder = false, false, false
	}
	return s.scene
}

func (s *surroundings) endStep() {
	if s.scene != nil {
		s.scene.finder.Forget() // Otherwise one script's searches would make another's cheaper.
		spareScenes.Put(s.scene)
		s.scene = nil
	}
}

// listed returns the visible entities that may have a built-in component, without a charge.
func (s *surroundings) listed(b *builtin) []ecs.Entity {
	if b.component == nil {
		return nil
	}
	return s.view.visible(b.component)
}

func (s *surroundings) Places() (places *space.Places, cost int) {
	scene, b := s.currentScene(), s.view.builtins()
	if !scene.hasPlaces {
		scene.hasPlaces = true
		scene.places.Reset(s.view.source, b.position.component)
		for _, e := range s.listed(&b.position) {
			cost += indexCost
			if at, known := s.position(e); known {
				scene.places.Add(e, at)
			}
		}
	}
	return &scene.places, cost
}

func (s *surroundings) Obstacles() (obstacles *space.Obstacles, cost int) {
	scene, b := s.currentScene(), s.view.builtins()
	if !scene.hasObstacles {
		scene.hasObstacles = true
		scene.obstacles.Reset(s.view.source, b.position.component, b.collider.component)
		walls, tileMap, wallCost := s.walls()
		scene.obstacles.SetWalls(walls, tileMap)
		cost = wallCost
		for _, e := range s.listed(&b.collider) {
			cost += indexCost
			if at, known := s.position(e); known {
				if collider, known := s.collider(e); known {
					scene.obstacles.Add(e, s.view.questions.Plane.Project(at), &collider)
				}
			}
		}
	}
	return &scene.obstacles, cost
}

func (s *surroundings) Paths() (finder *paths.Finder, cost int) {
	scene, b := s.currentScene(), s.view.builtins()
	if !scene.hasFinder {
		scene.hasFinder = true
		walls, _, wallCost := s.walls()
		listed := s.listed(&b.collider)
		cost = wallCost + indexCost*len(listed)
		scene.finder.SetTerrain(walls, func(yield func(space.Point, *components.Collider) bool) {
			for _, e := range listed {
				at, isPlaced := s.position(e)
				collider, isKnown := s.collider(e)
				if isPlaced && isKnown && s.isObstacle(e, &collider) && !yield(s.view.questions.Plane.Project(at), &collider) {
					return
				}
			}
		})
	}
	return &scene.finder, cost
}

// isObstacle reports whether a way goes round the collider of a visible entity.
func (s *surroundings) isObstacle(e ecs.Entity, c *components.Collider) bool {
	r := s.view.row(e, &s.view.builtins().movable)
	velocity := components.Velocity{X: float32(r.number(0)), Y: float32(r.number(1)), Z: float32(r.number(2))}
	return !r.Valid() || paths.StandsFirm(s.view.questions.Plane, c, &velocity)
}

// walls returns the solid tiles of the chunks that the player sees, the map's entity, and what the script owes.
func (s *surroundings) walls() (walls *space.Walls, tileMap ecs.Entity, cost int) {
	var maps *space.Maps
	if s.maps != nil {
		maps = s.maps()
	}
	if maps == nil || maps.Current() == nil || !s.view.Exists(maps.Current().Entity()) {
		return new(space.Walls), ecs.None, 0
	}
	walls = s.seen.Update(maps, func(chunk *ecs.Component) []ecs.Entity {
		chunks := s.view.visible(chunk)
		cost = len(chunks) / chunksPerInstruction
		return chunks
	})
	return walls, maps.Current().Entity(), cost
}

func (s *surroundings) position(e ecs.Entity) (components.Position, bool) {
	at, known := s.PositionOf(e)
	return components.Position{X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z)}, known
}

// collider reads the Collider of a visible entity.
func (s *surroundings) collider(e ecs.Entity) (components.Collider, bool) {
	r := s.view.row(e, &s.view.builtins().collider)
	return components.Collider{
		Shape: components.ColliderShape(field[uint8](r, 0, ecs.Enum)), Width: float32(r.number(1)), Height: float32(r.number(2)),
		Response: components.Response(field[uint8](r, 3, ecs.Enum)), Group: int32(r.number(4)), Hits: int32(r.number(5)),
	}, r.Valid()
}

func (*surroundings) EntityOf(lv lua.LValue) ecs.Entity { return entityOf(lv) }

func (s *surroundings) PositionOf(e ecs.Entity) (values.Vector3, bool) {
	if !s.view.Exists(e) {
		return values.Vector3{}, false
	}
	position := s.view.row(e, &s.view.builtins().position)
	return position.vector(), position.Valid()
}

func (s *surroundings) PushEntities(L *lua.LState, entities []ecs.Entity) int {
	return s.view.entityList(L, entities)
}
