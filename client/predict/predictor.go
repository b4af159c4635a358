package predict

import (
	"errors"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
)

// MaxTicks is the most ticks that are predicted beyond the replica's, and so the most that one replay runs.
const MaxTicks = 64

// Step is what the player asks for in one tick.
type Step struct {
	Tick     uint64
	Input    components.AgentInput
	Commands []wire.Command
	Press    uint64 // the sequence number of the last input with a press that the server has not run, up to this tick
}

// Predictor predicts one player's objects for as long as its client keeps one seat. It is not safe for concurrent use.
type Predictor struct {
	identities
	outcome

	replica *replica.Replica
	player  ecs.Entity
	ledger  ledger
	history history
	notify  func(systems.Notification)

	rules    *systems.Prediction
	follower *follower

	tick      uint64 // the tick that the predicted world shows
	furthest  uint64 // the latest tick that has ever been predicted
	lastPress uint64 // the highest Step.Press so far
	lastFrame uint64 // the tick of the last keyframe or batch
	stale     bool   // the predicted world may no longer follow from the replica
	requests  []systems.Request
}

// New returns a predictor, which needs SetRules next. It calls notify once for each predicted notification, in the
// middle of Advance.
func New(r *replica.Replica, player ecs.Entity, tickRate int, notify func(systems.Notification)) *Predictor {
	return &Predictor{
		identities: newIdentities(), outcome: newOutcome(tickRate), replica: r, player: player, notify: notify,
		ledger: ledger{slack: uint64(tickRate/4 + 1)}, history: make(history, MaxTicks+2),
	}
}

// SetRules sets the simulation that predicts, which must be started and empty. Spawns keep their ids when a reload
// replaces the rules.
func (p *Predictor) SetRules(rules *systems.Prediction) {
	rules.SetPlayer(p.player)
	p.rules, p.follower, p.stale = rules, newFollower(p.replica.World(), rules.World()), true
}

// Confirm is called after each keyframe and batch. It returns the places of the frame's notifications that the player
// has heard already. If the frame corrects the prediction, mistake says what was wrong.
func (p *Predictor) Confirm(report wire.Report) (heard map[uint64]bool, mistake string) {
	heard = p.confirmEffects(report)
	p.ledger.noteFrame(report.Tick, report.Commands, report.Timing.Owed.Ticks())
	predicted := p.history.at(report.Tick)
	if !report.Current || predicted == nil || !predicted.trusted || !p.follower.isBound() {
		p.Distrust()
		return heard, ""
	}
	onlyOwn := p.follower.look(func(e ecs.Entity) bool { return p.rules.OwnerOf(e) == p.player })
	v := predicted.judge(p.follower, &p.identities, p.predictedFields)
	if v.mistake != "" {
		p.Distrust() // Later ticks have the same mistake, which counts once.
	}
	p.stale = p.stale || v.differs || !onlyOwn || report.Keyframe || p.ledger.isOverdue(report.Tick)
	return heard, v.mistake
}

// Distrust makes the next Advance replay, and keeps the ticks predicted so far from being judged.
func (p *Predictor) Distrust() {
	p.stale = true
	p.history.distrust()
}

// predictedFields returns a bit for each field of a component in which a difference counts as a correction.
func (p *Predictor) predictedFields(l *link) uint64 {
	switch builtins := p.rules.Builtins(); l.component {
	case builtins.Position.Component():
		return ^uint64(0)
	case builtins.AgentInput.Component(), builtins.Touching.Component():
		return 0 // These are causes. What they lead to is judged instead.
	}
	return l.written
}

func (p *Predictor) confirmEffects(report wire.Report) (heard map[uint64]bool) {
	defer func() { p.lastFrame = report.Tick }()
	for _, effect := range report.Effects {
		if report.Tick-effect.Age <= p.lastFrame {
			continue // A keyframe repeats the spawns that the client has not acknowledged.
		}
		c := cause{rule: effect.Rule, command: effect.Command, by: p.ID(effect.By), isSpawn: effect.Spawned != ecs.None}
		if !c.isSpawn {
			c.name = report.Notifications[effect.Notification].Name
		}
		switch id, expected := p.ledger.confirm(c, report.Tick-effect.Age); {
		case expected && c.isSpawn:
			p.join(effect.Spawned, id)
			p.adopted[effect.Spawned] = report.Tick
		case expected && heard == nil:
			heard = map[uint64]bool{effect.Notification: true}
		case expected:
			heard[effect.Notification] = true
		}
	}
	return heard
}

// Advance brings the prediction up to date, and returns how many of the ticks it has predicted for the first time.
// The steps are those of all ticks after the replica's, in order. After an error the rules are of no further use.
func (p *Predictor) Advance(steps []Step) (fresh int, err error) {
	steps = steps[:min(len(steps), MaxTicks)]
	confirmed, shownTick, before := p.replica.Tick(), p.tick, p.furthest
	last := confirmed + uint64(len(steps))
	replays := !p.follower.isBound() || p.stale || p.tick < confirmed || p.tick > last || !p.startsAsBefore(steps)
	if !replays && p.tick == last {
		return 0, nil
	}
	p.rules.BeginFrame()
	if replays {
		if err := p.rollBack(); err != nil {
			return 0, err
		}
		// Without steps there is no replay yet, and so nothing to tell a late effect from a refused one.
		if p.stale = len(steps) == 0; !p.stale {
			p.ledger.beginReplay(confirmed)
		}
	}
	for _, step := range steps[p.tick-confirmed:] {
		if err := p.run(step, confirmed < before); err != nil {
			return 0, err
		}
	}
	if replays {
		p.noteErrors(p.history.at(shownTick))
	}
	p.publish(p.history.at(p.tick-1), p.history.at(p.tick), &p.identities)
	return int(p.furthest - max(before, min(confirmed, p.furthest))), nil
}

// startsAsBefore reports whether the ticks that have been predicted already still have the same input and commands.
// They do not once input has turned out to be late, or a module on the server has overridden it.
func (p *Predictor) startsAsBefore(steps []Step) bool {
	for _, step := range steps[:p.tick-p.replica.Tick()] {
		if s := p.history.at(step.Tick); s == nil || s.input != step.Input || s.commands != len(step.Commands) {
			return false
		}
	}
	return true
}

// rollBack returns the predicted world to the replica's state.
func (p *Predictor) rollBack() error {
	if !p.follower.isBound() {
		p.follower.bind()
		clear(p.history) // The snapshots refer to the old links.
	}
	p.follower.look(func(ecs.Entity) bool { return false })
	if err := p.follower.restore(); err != nil {
		return err
	}
	p.tick = p.replica.Tick()
	p.history.forgetAllBut(p.tick - 1)
	clear(p.local)
	p.chooseObjects()
	p.record()
	return nil
}

// run predicts one tick. Unless the prediction has kept ahead of the server, a press in a new tick may be an old press
// that is late.
func (p *Predictor) run(step Step, keptAhead bool) error {
	p.requests = p.requests[:0]
	for _, c := range step.Commands {
		p.requests = append(p.requests, systems.Request{Name: c.Name, Params: c.Params, Sequence: c.Sequence})
	}
	if err := p.rules.Step(step.Tick, &step.Input, p.requests); errors.Is(err, systems.ErrOverrun) {
		return err // Any other fault has been logged, and the tick has gone on as it does on the server.
	}
	isNewPress := keptAhead && step.Tick > p.furthest && step.Press > p.lastPress
	var press uint64
	if p.lastPress = max(p.lastPress, step.Press); step.Input.Pressed != 0 {
		press = step.Press
	}
	p.tick, p.furthest = step.Tick, max(p.furthest, step.Tick)
	for _, effect := range p.rules.Effects() {
		p.predictEffect(effect, press, isNewPress)
	}
	s := p.record()
	s.input, s.commands = step.Input, len(step.Commands)
	return nil
}

func (p *Predictor) predictEffect(effect systems.Effect, press uint64, mustBeNew bool) {
	c := cause{rule: effect.Rule, command: effect.Command, by: p.ID(effect.By), isSpawn: effect.Spawned != ecs.None}
	if c.isSpawn {
		if isLocal(effect.Spawned) { // Otherwise the rule has merely added a NetComponent.
			p.local[effect.Spawned], _ = p.ledger.predict(c, p.tick, press, mustBeNew)
			p.spawned = append(p.spawned, effect.Spawned)
		}
		return
	}
	n := p.rules.Notifications()[effect.Notification]
	c.name = n.Name
	if _, isNew := p.ledger.predict(c, p.tick, press, mustBeNew); isNew {
		p.notify(p.translated(n))
	}
}
