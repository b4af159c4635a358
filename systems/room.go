package systems

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

var errStarted = errors.New("the room has already started")

// Room is one running world with its players. Declare its rules through the
// methods of Rules, call Start, and then Tick.
type Room struct {
	*Rules // those of Go code

	config   Config
	world    *ecs.World
	builtins *components.Builtins
	views    *visibility.Views
	rand     *rand.Rand
	source   *guardedSource // of rand

	scripts   *Rules
	linked    *linked
	observers []Observer
	modules   func()
	releases  []func()

	now       Tick
	rateSince Tick // when a restore last changed the tick rate
	started   bool
	restoring bool // Restore has begun
	ticking   bool
	faults    faultLog
	timings   []Timing
	shut      bool // to new players
	listed    bool
	closed    bool
	farewell  string

	roster
	inputLog
	activity  activity
	inbox     inbox
	commands  commandQueue
	events    eventQueue
	unheard   []unheardChange
	letters   []letter
	waiting   ecs.Quota // of the bytes in those queues
	witnesses witnesses
	relations relations
	near      *nearIndex
	agents    *ecs.Query1[components.Agent]
	steers    bool // some player asks something of its agent, or did in the last tick
}

// NewRoom returns a room with the built-in components and systems.
func NewRoom(config Config) *Room {
	config = config.withDefaults()
	world := ecs.NewWorld(ecs.Config{MaxEntities: config.MaxEntities, MaxBytes: int64(config.MaxComponentMiB) << 20})
	builtins := components.Register(world)
	rules := &Rules{world: world}
	source := newGuardedSource(rules)
	r := &Room{
		Rules: rules, scripts: &Rules{}, linked: &linked{},
		config: config, world: world, builtins: builtins,
		views:     visibility.New(world, builtins, config.Sight),
		rand:      rand.New(source),
		source:    source,
		listed:    config.Name == "main",
		roster:    roster{byEntity: map[ecs.Entity]*player{}, byIdentity: map[string]*player{}},
		witnesses: newWitnesses(),
		relations: newRelations(world, builtins),
		near:      newNearIndex(world, builtins),
		agents:    ecs.NewQuery1[components.Agent](world),
	}
	r.faults = faultLog{logger: config.Logger, now: &r.now, quietTicks: r.ticksIn(quietSeconds)}
	r.waiting = newWaitingQuota(r)
	r.Reseed(config.Seed)
	r.setTime(0)
	r.readWallClock()
	return r
}

// Config returns the room's settings, with the defaults filled in.
func (r *Room) Config() Config { return r.config }

// World returns the room's objects.
func (r *Room) World() *ecs.World { return r.world }

// Builtins reaches the built-in components.
func (r *Room) Builtins() *components.Builtins { return r.builtins }

// Views says who sees what.
func (r *Room) Views() *visibility.Views { return r.views }

// Rand returns the room's random numbers. Rules that use no others run the same way for the same seed.
// Drawing one panics while the world is frozen.
func (r *Room) Rand() *rand.Rand { return r.rand }

// Reseed starts the room's random numbers anew, as those of a room with this seed.
func (r *Room) Reseed(seed uint64) {
	r.source.change("reseed")
	r.source.Seed(sha256.Sum256(binary.LittleEndian.AppendUint64(nil, seed)))
}

// Now returns the running tick, or the last one. Before the first, its number is 0.
func (r *Room) Now() Tick { return r.now }

// SetScripts gives the room a second set of rules, those of its scripts, in
// place of any earlier one. They count as declared before the room's own. In a
// running room they are checked at once, and after an error the old ones stay.
func (r *Room) SetScripts(scripts *Rules) error {
	if err := r.checkThawed("replace the scripts"); err != nil {
		return err
	}
	if r.started {
		if err := r.link(scripts); err != nil {
			return err
		}
	}
	r.scripts = scripts
	return nil
}

// Start checks that the rules fit together, then runs the handlers of OnStart and
// OnLoad. It returns the first error of either.
func (r *Room) Start() error {
	if err := r.prepare(); err != nil {
		return err
	}
	r.started = true
	r.runHooks(r.linked.onStart)
	r.runHooks(r.linked.onLoad)
	return r.faults.finish()
}

// prepare comes first in Start and in Restore.
func (r *Room) prepare() error {
	switch {
	case r.started:
		return errStarted
	case r.restoring:
		return errors.New("the room has failed to restore a state, and holds part of it: make a new room")
	}
	for _, c := range r.world.Components() {
		c.SetYields(false) // rules and saved states have found their components by name
	}
	return r.link(r.scripts)
}

func (r *Room) runHooks(hooks []handler[func() error]) {
	for _, hook := range hooks {
		r.beginStep()
		r.run(hook.guard, hook.run)
		r.viewsLag = true
	}
}

// SetOpen says whether the room takes players who have no seat, be they new or kept.
func (r *Room) SetOpen(open bool) {
	r.mustBeThawed("open or shut the room")
	ecs.Remember(r.world.Journal(), &r.shut)
	r.shut = !open
}

// SetListed says whether strangers may find the room: in a server's public list, and by
// asking for any room. Whoever knows its name can join either way.
func (r *Room) SetListed(listed bool) {
	r.mustBeThawed("list or unlist the room")
	ecs.Remember(r.world.Journal(), &r.listed)
	r.listed = listed
}

// Listed reports whether strangers may find the room.
func (r *Room) Listed() bool { return r.listed }

// Joinable reports whether a new player could join now.
func (r *Room) Joinable() bool {
	return !r.shut && !r.closed && len(r.present) < r.config.MaxPlayers
}

// Close asks whoever ticks the room to end it after this tick, and to tell its players why.
func (r *Room) Close(reason string) {
	r.mustBeThawed("close the room")
	if !r.closed {
		r.closed, r.farewell = true, reason
		r.world.Journal().OnUndo(func() { r.closed, r.farewell = false, "" })
	}
}

// Closed reports whether Close has been called, and its reason.
func (r *Room) Closed() (reason string, closed bool) { return r.farewell, r.closed }

// OnRelease adds a function for Release to call.
func (r *Room) OnRelease(release func()) {
	r.mustBeThawed("add a rule")
	r.releases = append(r.releases, release)
}

// Release frees what the room's rules hold, such as its scripts. Call it after the last Tick.
// A panic in one of OnRelease's functions reaches the caller once the others have run.
func (r *Room) Release() {
	r.StopSends()
	releases := r.releases
	r.releases = nil
	for _, release := range slices.Backward(releases) {
		defer release()
	}
}
