package scripting_test

// This file runs the same scripts twice, with and without compiled code, and compares all that can be observed.

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// A side is one of two twins: a room or a client's prediction, with a log of what has happened in its last tick.
type side struct {
	sim     *systems.Simulation
	scripts *scripting.Instance
	step    func() error
	state   func([]byte) []byte

	trackers []*ecs.Tracker
	log      []string
	saved    []byte
	faults   int
	overran  bool
}

func newRoomSide(room *systems.Room) *side {
	s := &side{sim: &room.Simulation, step: room.Tick, state: room.AppendState}
	room.Attach(roomLogger{s, room})
	return s
}

// A script prints checkpoint to have the worlds compared in the middle of a tick.
const checkpoint = "checkpoint"

func (s *side) print(line string) {
	if world := s.sim.World(); line == checkpoint {
		for _, c := range world.Components() {
			line += fmt.Sprintf(" %x", world.Checksum(c))
		}
	}
	s.log = append(s.log, "print "+line)
}

type roomLogger struct {
	*side
	room *systems.Room
}

func (roomLogger) Intake() {}

func (l roomLogger) Observe() {
	for _, player := range l.room.Players() {
		for _, n := range l.room.Notifications(player) {
			l.log = append(l.log, fmt.Sprint("notification ", player, *n))
		}
		l.log = append(l.log, fmt.Sprint("predicted effects ", l.room.Effects(player)))
	}
}

// watch logs faults, and the changes that the world's watchers are told of. Those are what clients get.
func (s *side) watch() {
	s.sim.Faults().Watch(func(f systems.Fault) {
		s.log, s.faults = append(s.log, fmt.Sprint("fault ", f, "\n", f.Traceback)), s.faults+1
	})
	for _, c := range s.sim.World().Components() {
		s.trackers = append(s.trackers, s.sim.World().NewTracker(c))
	}
}

func (s *side) tick() {
	s.log = s.log[:0]
	if err := s.step(); err != nil {
		s.log = append(s.log, "error "+err.Error())
		s.overran = errors.Is(err, systems.ErrOverrun)
	}
	s.log = append(s.log, fmt.Sprint("mistakes ", s.scripts.PredictionMistakes()))
	s.saved = s.state(s.saved[:0])
	for n, tracker := range s.trackers {
		var changed []ecs.Entity
		for _, change := range tracker.Changes() {
			changed = append(changed, change.Entity)
		}
		if changed != nil {
			s.log = append(s.log, fmt.Sprint("changes of ", s.sim.World().Components()[n].Name(), changed))
		}
	}
}

// Twins are two simulations that start out the same.
type twins struct{ compiled, interpreted *side }

// newTwins calls start twice, which returns a side whose scripts are linked.
func newTwins(start func() (*side, error)) (pair twins, err error) {
	for _, s := range []**side{&pair.compiled, &pair.interpreted} {
		if *s, err = start(); err != nil {
			return pair, err
		}
		(*s).watch()
	}
	for _, loop := range pair.interpreted.scripts.Loops() {
		loop.InterpretOnly = true
	}
	return pair, nil
}

func (pair twins) close() {
	pair.compiled.scripts.Close()
	pair.interpreted.scripts.Close()
}

// tick runs a tick of both twins, and returns the first difference between them.
func (pair twins) tick() error {
	got, want := pair.compiled, pair.interpreted
	got.tick()
	want.tick()
	at := fmt.Sprint("tick ", want.sim.Now().Number)
	for n := range max(len(got.log), len(want.log)) {
		if a, b := itemOrEnd(got.log, n), itemOrEnd(want.log, n); a != b {
			return fmt.Errorf("%s:\n   compiled: %.600s\ninterpreted: %.600s\n%s", at, a, b, differentField(got.sim.World(), want.sim.World()))
		}
	}
	if !bytes.Equal(got.saved, want.saved) {
		return fmt.Errorf("%s: the saved states differ: %s", at, differentField(got.sim.World(), want.sim.World()))
	}
	return nil
}

func itemOrEnd(log []string, n int) string {
	if n < len(log) {
		return log[n]
	}
	return "nothing more"
}

// rows returns for how many entities a system has run so far, and how many of those ran wholly in compiled code.
func (pair twins) rows(system string) (all, compiled int) {
	all = pair.interpreted.scripts.Loops()[system].Interpreted
	return all, all - pair.compiled.scripts.Loops()[system].Interpreted
}

// differentField names a field in which two worlds differ, to explain a failure.
func differentField(got, want *ecs.World) string {
	show := func(world *ecs.World, e ecs.Entity, c *ecs.Component) string {
		c = world.Components()[c.ID()]
		if !world.Has(e, c) {
			return "none"
		}
		var fields []string
		for _, f := range c.Schema().Fields() {
			fields = append(fields, fmt.Sprint(f.Name, "=", world.Get(e, c).Get(f)))
		}
		return strings.Join(fields, " ")
	}
	for _, e := range want.Query(ecs.Filter{}).AppendEntities(nil) {
		for _, c := range want.Components() {
			if a, b := show(got, e, c), show(want, e, c); a != b {
				return fmt.Sprintf("%s of entity %d\n   compiled: %s\ninterpreted: %s", c.Name(), e, a, b)
			}
		}
	}
	return "the fields print alike, but the bits of a NaN, the order of rows or the random numbers may differ"
}
