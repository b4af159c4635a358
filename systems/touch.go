package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/collision"
)

type touchHandler struct {
	handler[func(first, second ecs.Entity) error]
	collision.Topic
}

// OnTouch calls run once a tick for each pair that touched during the system movement, and of which one has the
// component first and the other has second. The map is the entity that has components.TileMap. Pairs come after the
// tick's systems, in the order in which they met, and a pair is skipped if one of the two has gone.
func (r *Rules) OnTouch(first, second *ecs.Component, run func(first, second ecs.Entity) error) {
	h := touchHandler{Topic: collision.Topic{First: first, Second: second}}
	h.guard, h.run = r.newRule(guard{name: fmt.Sprintf("OnTouch(%q, %q)", first.Name(), second.Name()), batchFaults: true, predicted: r.predicting}), run
	r.onTouch = append(r.onTouch, h)
}

// OnTouch is the typed form of Rules.OnTouch.
func OnTouch[First, Second any](room *Room, run func(first, second ecs.Entity) error) {
	OnTouchIn[First, Second](&room.Simulation, run)
}

// OnTouchIn is OnTouch for a simulation, as a predicted set-up has.
func OnTouchIn[First, Second any](s *Simulation, run func(first, second ecs.Entity) error) {
	s.OnTouch(ecs.NewMap[First](s.world).Component(), ecs.NewMap[Second](s.world).Component(), run)
}

// collisions holds the solver, and the touches that wait between the system movement and the tick's events.
type collisions struct {
	solver  *collision.Solver
	topics  []collision.Topic
	touches []collision.Touch
}

func (c *collisions) step(delta float32, handlers []touchHandler) (err error) {
	c.topics = c.topics[:0]
	for _, h := range handlers {
		c.topics = append(c.topics, h.Topic)
	}
	c.touches, err = c.solver.Step(delta, c.topics)
	return err
}

func (s *Simulation) dispatchTouches() {
	touches := s.collisions.touches
	if len(touches) == 0 {
		return
	}
	s.collisions.touches = nil
	s.events.round++
	s.beginStep()
	for _, touch := range touches {
		if !s.Predicts(touch.A) && !s.Predicts(touch.B) {
			continue
		}
		for _, h := range s.linked.onTouch {
			switch a, b := touch.A, touch.B; {
			case s.world.Has(a, h.First) && s.world.Has(b, h.Second):
				s.runTouch(h, a, b)
			case s.world.Has(b, h.First) && s.world.Has(a, h.Second):
				s.runTouch(h, b, a)
			}
		}
	}
}

func (s *Simulation) runTouch(h touchHandler, first, second ecs.Entity) {
	s.run(h.guard, func() error {
		s.effects.runFor(first, second)
		return h.run(first, second)
	})
}
