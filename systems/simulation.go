package systems

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/collision"
	"github.com/tickwire/tickwire/space/paths"
)

// Simulation is a world with its rules, clock, random numbers, commands and events. It has
// no players, views or saves, and it builds for WebAssembly. Declare its rules through the
// methods of Rules, call Start, and then call Tick.
type Simulation struct {
	*Rules // the rules that Go code declares
	clock
	relations
	activity
	stopwatch

	config     Config
	world      *ecs.World
	builtins   *components.Builtins
	extension  extension
	rand       *rand.Rand
	source     *undoableSource // the generator behind rand
	index      *space.Index
	maps       *space.Maps
	navigator  *paths.Navigator
	collisions collisions
	prediction *Prediction // what the simulation is part of on a client; otherwise nil

	scripts   Scripts
	linked    *linkedRules
	faults    FaultLog
	releases  []func()
	startErr  error // why the simulation can no longer be started or restored
	started   bool
	ticking   bool
	ruleDepth int // how many calls of rules are in progress

	inbox      Inbox
	commands   commandQueue
	events     eventQueue
	effects    effectLog
	deferred   []deferredChange
	queueQuota ecs.Quota // limits the bytes of the game's commands, events and notifications
}

// An extension is a set of hooks that a simulation calls during its steps. A Room implements them to add players
// to its simulation.
type extension interface {
	// runPlayerCommand runs a queued command that the game itself did not send.
	runPlayerCommand(q queuedCommand) error
	// announce is called after each successful run of a command that has Announce set.
	announce(name string, params ecs.Fields) error
	// beginEventRound is called at the start of each round of handlers. It reports whether it has done anything
	// that needs another round.
	beginEventRound() bool
	// beforeDespawn is called before each entity is despawned. If it returns false, the entity stays alive for
	// now, and the extension despawns it later.
	beforeDespawn(e ecs.Entity) (now bool)
	// invalidateViews marks the players' views as stale. It is called after handlers have run outside the steps
	// of a tick.
	invalidateViews()
	// recordSend is called before each command that the game sends is queued.
	recordSend(c sentCommand)
	// queueNotification takes a notification whose data has been copied.
	queueNotification(note pendingNotification) error
	// notificationBytes returns how much of the queues' quota the extension uses.
	notificationBytes() int64
	// completeProfiles is called before the handlers of OnStart and OnLoad, when the game may have new components.
	completeProfiles()
	// missingReplies returns an error for each reply to a call of a service that these commands could not run.
	missingReplies(commands map[string]*definedCommand) []error
	// momentSeenBy returns the moment that a player had on its screen.
	momentSeenBy(player ecs.Entity) (space.Moment, error)
}

// noExtension is the extension of a simulation that is not part of a room.
type noExtension struct{}

func (noExtension) runPlayerCommand(queuedCommand) error        { return errNotPlaying }
func (noExtension) announce(string, ecs.Fields) error           { return nil }
func (noExtension) beginEventRound() bool                       { return false }
func (noExtension) beforeDespawn(ecs.Entity) bool               { return true }
func (noExtension) invalidateViews()                            {}
func (noExtension) recordSend(sentCommand)                      {}
func (noExtension) queueNotification(pendingNotification) error { return nil }
func (noExtension) completeProfiles()                           {}
func (noExtension) notificationBytes() int64                    { return 0 }

func (noExtension) missingReplies(map[string]*definedCommand) []error { return nil }
func (noExtension) momentSeenBy(ecs.Entity) (space.Moment, error)     { return space.Moment{}, nil }

// NewSimulation returns a simulation with the built-in components and systems. It ignores the settings that
// concern players, and never runs player handlers such as OnJoin.
func NewSimulation(config Config) *Simulation {
	s := new(Simulation)
	s.init(config, noExtension{})
	return s
}

func (s *Simulation) init(config Config, e extension) {
	s.config, s.extension = config.withDefaults(), e
	s.world = ecs.NewWorld(ecs.Config{MaxEntities: config.MaxEntities, MaxBytes: int64(s.config.MaxComponentMiB) << 20})
	s.builtins = components.Register(s.world)
	s.Rules, s.scripts, s.linked = &Rules{owner: s.world}, Scripts{s, &Rules{}}, &linkedRules{}
	s.clock = clock{rate: s.config.TickRate, wall: config.Clock}
	s.relations = newRelations(s.world, s.builtins, e.beforeDespawn)
	s.maps = space.NewMaps(s.world)
	s.navigator = paths.NewNavigator(s.world, s.config.Plane, s.maps)
	s.collisions.solver = collision.NewSolver(s.world, s.builtins, s.maps, s.config.Plane)
	s.index = space.NewIndex(s.maps, s.config.Plane, s.builtins.Position, s.builtins.Collider)
	s.effects.sim = s
	s.faults = FaultLog{logger: s.config.Logger, clock: &s.clock}
	s.queueQuota = ecs.Quota{
		Limit: int64(s.config.MaxWaitingMiB) << 20, Measure: s.measureQueues,
		What: "the commands, events and notifications that are waiting", Setting: "limits.waitingMiB",
	}
	s.source = newUndoableSource(s.world)
	s.rand = rand.New(s.source)
	s.Reseed(config.Seed)
	s.setTick(0)
	s.readWallClock()
}

// Config returns the settings, with the defaults filled in.
func (s *Simulation) Config() Config { return s.config }

// World returns the world that the rules work on.
func (s *Simulation) World() *ecs.World { return s.world }

// Builtins gives typed access to the world's built-in components.
func (s *Simulation) Builtins() *components.Builtins { return s.builtins }

// Scripts returns the part that holds the scripts' rules and reloads them.
func (s *Simulation) Scripts() *Scripts { return &s.scripts }

// Faults returns the log of the rules' failures.
func (s *Simulation) Faults() *FaultLog { return &s.faults }

// Inbox returns the part that takes the commands which outside code sends.
func (s *Simulation) Inbox() *Inbox { return &s.inbox }

// Start checks that the rules fit together, then runs the handlers of OnStart and
// OnLoad. It returns the first error of either.
func (s *Simulation) Start() error {
	if err := s.prepare(); err != nil {
		return err
	}
	s.begin(slices.Concat(s.linked.onStart, s.linked.onLoad))
	return s.faults.finish()
}

// prepare is the first step of both Start and Restore.
func (s *Simulation) prepare() error {
	if s.startErr != nil {
		return s.startErr
	}
	for _, c := range s.world.Components() {
		c.SetYields(false) // A built-in can no longer be replaced, because rules and saves refer to it by name.
	}
	s.world.SealProfiles()
	return s.link(s.scripts.rules)
}

// begin marks the simulation as started, and runs its first handlers.
func (s *Simulation) begin(hooks []handler[func() error]) {
	s.started, s.startErr = true, errors.New("the room has already started")
	s.runHooks(hooks)
}

func (s *Simulation) runHooks(hooks []handler[func() error]) {
	s.extension.completeProfiles()
	for _, hook := range hooks {
		s.beginStep()
		s.run(hook.guard, hook.run)
		s.extension.invalidateViews()
	}
}

// Tick advances a simulation that is not part of a room by one tick. A rule that fails is
// logged and the tick goes on. Tick returns the first such error.
func (s *Simulation) Tick() error {
	if err := s.checkCanTick(); err != nil {
		return err
	}
	defer s.activity.end()
	s.beginTick(s.readWallClock)
	s.runCommands()
	s.runSystems()
	s.runEvents()
	return s.endTick()
}

func (s *Simulation) checkCanTick() error {
	if !s.started {
		return errors.New("the room has not started: call Start before Tick")
	}
	return checkNotFrozen(s.world, "tick")
}

func (s *Simulation) beginTick(readWallClock func()) {
	s.activity.begin()
	s.drainInbox()
	s.ticking, s.effects.spawns = true, s.effects.spawns[:0]
	s.world.ReviewBytes()
	s.queueQuota.Reconsider()
	s.maps.Walls() // What a script is charged for the map's index must not depend on earlier ticks.
	if s.linked.revisions != s.revisionsWith(s.scripts.rules) {
		s.linkAdditions()
	}
	s.setTick(s.now.Number + 1)
	readWallClock()
	s.commands.promote(s.now.Number)
	s.beginStep()
	s.stopwatch.reset()
}

func (s *Simulation) endTick() (firstFault error) {
	s.updateInbox()
	s.ticking = false
	return s.faults.finish()
}

// beginStep is called before each system, and before each step that runs commands or handlers. It marks the
// indexes as stale, because earlier code may have written to any column.
func (s *Simulation) beginStep() {
	s.relations.expire()
	for _, index := range s.linked.indexes {
		index.Expire()
	}
	s.index.Expire(s.linked.keepPositions)
}

// endStep is called after each step of a tick that is not a system. It records the step's duration under name.
func (s *Simulation) endStep(name string) {
	s.activity.setRule(nil)
	s.stopwatch.lap(name)
}

// OnRelease adds a function for Release to call.
func (s *Simulation) OnRelease(release func()) {
	mustNotBeFrozen(s.world, "add a rule")
	s.releases = append(s.releases, release)
}

// Release frees what the rules hold, such as their Lua state. Call it after the last Tick.
// If a function of OnRelease panics, the others still run before the panic reaches the caller.
func (s *Simulation) Release() {
	s.inbox.Close()
	releases := s.releases
	s.releases = nil
	for _, release := range slices.Backward(releases) {
		defer release()
	}
}
