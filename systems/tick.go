package systems

import (
	"errors"
	"math"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// Tick is a moment of a room's time.
type Tick struct {
	Number  uint64  // the first is 1
	Seconds float64 // the room's time
	Delta   float32 // the seconds since the rule last ran: one tick, or a system's whole interval
	Delta64 float64 // the same, unrounded
	Unix    float64 // the wall clock, in seconds
}

// fixedDate is where Tick.Unix starts in a room without a clock: 2030-01-01, UTC.
const fixedDate = 1_893_456_000

// Observer stands outside a room's rules. It brings in what players do, and looks
// at the outcome.
type Observer interface {
	// Intake opens a tick. It may call Join, Disconnect, Reconnect, Leave and Submit.
	Intake()
	// Observe closes a tick. It reads the world, the views, Results,
	// Notifications and Departures, and changes nothing.
	Observe()
}

// Attach adds an observer.
func (r *Room) Attach(o Observer) {
	r.mustBeThawed("attach an observer")
	r.observers = append(r.observers, o)
}

// SetModules gives the room the step that runs its players' own scripts, between
// the intake and the commands. The step reads the world and the views, and acts
// only through Submit, SetInput and SetAim.
func (r *Room) SetModules(step func()) { r.modules = step }

// Tick advances the room by one tick. A rule that fails is logged and the tick
// goes on; the first such error is returned, and the room stays usable.
func (r *Room) Tick() error {
	return r.tick(outside{(*Room).readWallClock, (*Room).askObservers, (*Room).stepModules})
}

// outside is where a tick gets its inputs: from life, or from a recording.
type outside struct{ clock, intake, modules func(*Room) }

func (r *Room) tick(from outside) error {
	if err := r.checkThawed("tick"); err != nil {
		return err
	}
	if !r.started {
		return errors.New("the room has not started: call Start before Tick")
	}
	r.activity.begin()
	defer r.activity.end()
	r.beginTick(from)
	watch := r.startTimings()

	from.intake(r)
	r.expireDisconnected()
	watch.lap("(intake)")

	r.runModules(from)
	watch.lap("(modules)")

	r.runCommands()
	watch.lap("(commands)")

	for _, g := range r.linked.groups {
		r.runGroup(g, &watch)
	}

	r.runEvents()
	watch.lap("(events)")

	r.updateViews()
	watch.lap("(views)")

	for _, o := range r.observers {
		o.Observe()
	}
	watch.lap("(observers)")

	r.endTick()
	return r.faults.finish()
}

func (r *Room) beginTick(from outside) {
	r.takeInbox()
	r.ticking = true
	r.emptyInboxes()
	r.world.ReviewBytes()
	r.waiting.Reconsider()
	if r.linked.outdated(r.Rules, r.scripts) {
		r.linkAdditions()
	}
	r.setTime(r.now.Number + 1)
	if from.clock(r); r.keep(inputClock) {
		r.inputs = pack.AppendFloat(r.inputs, r.now.Unix)
	}
	r.commands.promote(r.now.Number)
	r.beginStep()
}

func (r *Room) askObservers() {
	for _, o := range r.observers {
		o.Intake()
	}
}

func (r *Room) runModules(from outside) {
	r.catchUpViews()
	r.keep(inputModules)
	from.modules(r)
	r.inputsEnd = len(r.inputs)
	r.steerAgents()
}

func (r *Room) stepModules() {
	if r.modules != nil {
		r.modules()
	}
}

func (r *Room) endTick() {
	r.views.Flush()
	r.commands.lastResults, r.commands.results = r.commands.results, r.commands.lastResults[:0]
	r.departures = r.departures[:0]
	r.openInbox()
	r.ticking = false
}

// beginStep precedes each system, and each step that runs other rules. Code
// before it may have written to any column.
func (r *Room) beginStep() {
	r.relations.expire()
	for _, index := range r.linked.indexes {
		index.Expire()
	}
	r.near.expire(r.linked.keepPositions)
}

func (r *Room) setTime(number uint64) {
	r.now.Number, r.now.Seconds = number, r.rateSince.Seconds+float64(number-r.rateSince.Number)/float64(r.config.TickRate)
	r.setInterval(1)
}

func (r *Room) readWallClock() {
	if r.config.Clock != nil {
		r.now.Unix = float64(r.config.Clock().UnixMilli()) / 1000
	} else {
		r.now.Unix = fixedDate + r.now.Seconds
	}
}

func (r *Room) setInterval(ticks int) {
	r.now.Delta64 = float64(ticks) / float64(r.config.TickRate)
	r.now.Delta = float32(r.now.Delta64)
}

// ticksIn returns the whole ticks that cover a time, forgiving the error of a
// decimal fraction: 0.1 s is 3 ticks at 30 a second.
func (r *Room) ticksIn(seconds float64) uint64 {
	return uint64(min(max(math.Ceil(seconds*float64(r.config.TickRate)-1e-6), 0), 1<<53))
}
