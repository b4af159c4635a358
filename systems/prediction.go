package systems

import (
	"errors"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
)

// Prediction is a simulation on a client, which runs a game's predicted rules for one player. Declare the rules,
// call StartWith, and then call Step. All its state is in its world, so a caller that puts the world back may
// repeat any tick.
type Prediction struct {
	Simulation
	noExtension

	plan     ruleset.Plan
	player   ecs.Entity
	agents   *ecs.Query1[components.Agent]
	movers   *ecs.Query1[components.Collider]
	heard    []Notification
	origins  []origin // one for each of heard
	standIns []ecs.Entity
	onFrame  func()
}

// NewPrediction returns a prediction with the built-in components.
func NewPrediction(config Config) *Prediction {
	p := new(Prediction)
	p.init(config, p)
	p.prediction, p.predicting = p, true
	p.agents = ecs.NewQuery1[components.Agent](p.world)
	p.movers = ecs.NewQuery1[components.Collider](p.world, ecs.With[components.Velocity]())
	return p
}

// StartWith makes ready those of the declared rules that the server's plan names. It runs no OnStart or OnLoad.
func (p *Prediction) StartWith(plan ruleset.Plan) error {
	p.plan, p.rateSince = plan, Tick{Number: plan.SinceTick, Seconds: plan.SinceSeconds}
	if err := p.prepare(); err != nil {
		return err
	}
	p.begin(nil)
	return nil
}

// arrange picks the rules of the plan, and gives the systems the server's order. The rest, and the rules that this
// client lacks, are left to the server.
func (p *Prediction) arrange(l *linkedRules, declared []*scheduledSystem) {
	planned := map[string]bool{}
	for _, name := range p.plan.Rules {
		planned[name] = true
	}
	l.handlers = handlers{onTouch: slices.DeleteFunc(l.onTouch, func(h touchHandler) bool { return !planned[h.name] })}
	for name, c := range l.commands {
		if !planned[c.guard.name] {
			delete(l.commands, name)
		}
	}
	unplaced := map[string]*scheduledSystem{}
	for _, sys := range declared {
		if planned[sys.guard.name] {
			unplaced[sys.Name] = sys
		}
	}
	if movement := newScheduled(p.ownMovement()); !planned[movement.guard.name] {
		unplaced[movementName] = movement
	}
	for _, name := range p.plan.Schedule {
		if sys := unplaced[name]; sys != nil {
			l.schedule = append(l.schedule, sys)
			delete(unplaced, name)
		}
	}
}

// SetPlayer says for whom the rules run.
func (p *Prediction) SetPlayer(player ecs.Entity) { p.player = player }

// Player returns the player for whom the rules run.
func (p *Prediction) Player() ecs.Entity { return p.player }

// OnFrame sets the function that BeginFrame calls.
func (p *Prediction) OnFrame(refill func()) { p.onFrame = refill }

// BeginFrame renews the budget of instructions that the scripts share in all the steps until the next call.
func (p *Prediction) BeginFrame() {
	if p.onFrame != nil {
		p.onFrame()
	}
}

// Step runs the tick with this number. Unless input is nil, the player's agent gets it as it is. Commands that are
// not predicted are skipped. A rule that fails is logged and the tick goes on. Step returns the first such error.
func (p *Prediction) Step(tick uint64, input *components.AgentInput, commands []Request) error {
	if err := p.checkCanTick(); err != nil {
		return err
	}
	defer p.activity.end()
	p.now.Number, p.heard, p.origins = tick-1, nil, p.origins[:0]
	p.beginTick(p.readWallClock)
	if held := p.builtins.AgentInput.Get(p.agent()); held != nil && input != nil {
		*held = *input
	}
	for _, request := range commands {
		if p.linked.commands[request.Name] != nil && p.player != ecs.None {
			p.commands.waiting = append(p.commands.waiting, queuedCommand{Request: request, player: p.player})
		}
	}
	p.runCommands()
	p.runSystems()
	p.runEvents()
	for _, e := range p.standIns {
		p.Despawn(e)
	}
	p.standIns = p.standIns[:0]
	overran := slices.ContainsFunc(p.faults.switchedOff, (*guard).off)
	if err := p.endTick(); !overran {
		return err
	}
	return ErrOverrun
}

// agent returns the agent with the lowest id among the player's own, or None.
func (p *Prediction) agent() (lowest ecs.Entity) {
	for e := range Predicted(&p.Simulation, p.agents.All()) {
		if lowest == ecs.None || e < lowest {
			lowest = e
		}
	}
	return lowest
}

// Notifications returns what the player hears of the last step.
func (p *Prediction) Notifications() []Notification { return p.heard }

// MarkStandIn makes an entity despawn at the end of the step. It stands in for a spawn that only the server can make.
func (p *Prediction) MarkStandIn(e ecs.Entity) {
	ecs.Remember(p.world.Journal(), &p.standIns)
	p.standIns = append(p.standIns, e)
	p.LeaveUnpaired(e)
}

// StandIns returns the entities that MarkStandIn has been given in this step.
func (p *Prediction) StandIns() []ecs.Entity { return p.standIns }

func (p *Prediction) runPlayerCommand(q queuedCommand) error {
	if !p.world.Alive(p.player) {
		return errNotPlaying
	}
	return p.execute(q, func(e ecs.Entity, mustOwn bool) error {
		if mustOwn && !p.Predicts(e) {
			return errNotOwned
		}
		return p.checkAlive(e, mustOwn)
	})
}

func (p *Prediction) announce(name string, params ecs.Fields) error { return p.NotifyAll(name, params) }

func (p *Prediction) beforeDespawn(e ecs.Entity) (now bool) { return e != p.player }

func (p *Prediction) queueNotification(note pendingNotification) error {
	if len(p.heard) >= p.config.MaxWaitingEvents {
		return errors.New("too many are waiting")
	}
	if note.to == ecs.None || note.to == p.player {
		ecs.Remember(p.world.Journal(), &p.heard)
		ecs.Remember(p.world.Journal(), &p.origins)
		p.heard, p.origins = append(p.heard, *note.Notification), append(p.origins, note.origin)
	}
	return nil
}

func (p *Prediction) notificationBytes() (bytes int64) {
	for _, note := range p.heard {
		bytes += queuedBytes(note.Name, note.Data)
	}
	return bytes
}
