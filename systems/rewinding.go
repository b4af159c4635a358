package systems

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/space"
)

const (
	// An honest client draws other players' objects at most maxBufferMs and one tick behind its newest batch. Its
	// input also waits for a tick at each end.
	maxBufferMs    = 150
	maxBufferTicks = 3

	defaultRewindSeconds = 0.5
	longestRewindSeconds = 5 // bounds the memory of the history, whatever Config.MaxRewindSeconds says
)

var errNoHistory = errors.New(`seenBy needs past positions, which a room keeps only if its game has predicted rules or sets "maxRewindSeconds" in game.json`)

// Latency is what the server has measured of a player's connection.
type Latency struct {
	RoundTrip time.Duration
	Lead      time.Duration // how long the player's input waits for its tick
}

// A viewpoint says how old the world on a player's screen is. It is not saved, because it belongs to a connection.
type viewpoint struct {
	roundTripMs, leadMs uint64
	inputAge            float64 // in ticks, as the player's last input has claimed; 0 for the present
	hasClaimed          bool
	reflexAims          bool // the player's server.lua, which sees the present, aims or shoots
}

// rewinding keeps the past positions and the players' viewpoints, for the questions that have Filter.SeenBy.
type rewinding struct {
	sim      *Simulation
	requests *requests
	roster   *roster
	inputs   *InputLog

	history *space.History // nil while the room does not rewind or has no players
}

// Rewinds reports whether the room keeps past positions for Filter.SeenBy.
func (r *rewinding) Rewinds() bool { return r.maxAge() > 0 }

// maxAge returns the most ticks that the room rewinds. It is 0 if the game has said nothing that calls for
// rewinding, and negative if the game has switched rewinding off.
func (r *rewinding) maxAge() float64 {
	seconds := r.sim.config.MaxRewindSeconds
	if seconds == 0 && r.sim.HasPredictedRules() {
		seconds = defaultRewindSeconds
	}
	return float64(min(seconds, longestRewindSeconds) * float64(r.sim.rate))
}

// Ping returns a player's round trip in whole milliseconds. It is 0 until the first measurement, and for an
// entity that is not a player.
func (r *rewinding) Ping(player ecs.Entity) time.Duration {
	if p := r.roster.byEntity[player]; p != nil {
		return time.Duration(p.roundTripMs) * time.Millisecond
	}
	return 0
}

// SetLatency gives the room a new measurement of a player's connection.
func (r *rewinding) SetLatency(player ecs.Entity, l Latency) {
	milliseconds := func(d time.Duration) uint64 { return uint64(max(d, 0).Round(time.Millisecond).Milliseconds()) }
	if !r.Rewinds() {
		l.Lead = 0 // Nothing reads the lead, so its changes need not be recorded.
	}
	r.setLatency(player, milliseconds(l.RoundTrip), milliseconds(l.Lead))
}

func (r *rewinding) setLatency(player ecs.Entity, roundTripMs, leadMs uint64) {
	mustNotBeFrozen(r.sim.world, "set a player's latency")
	if p := r.roster.byEntity[player]; p != nil && (p.roundTripMs != roundTripMs || p.leadMs != leadMs) {
		if r.inputs.beginFor(inputLatency, player) {
			r.inputs.data = pack.AppendUint(pack.AppendUint(r.inputs.data, roundTripMs), leadMs)
		}
		p.roundTripMs, p.leadMs = roundTripMs, leadMs
	}
}

// SetDrawn says which fractional tick a player claims to have had on its screen when it gave the input of the
// running tick, or between ticks that of the next. Until the next call, the player stays as many ticks behind.
// The claim need not be honest.
func (r *rewinding) SetDrawn(player ecs.Entity, tick float64) {
	mustNotBeFrozen(r.sim.world, "set what a player has drawn")
	p := r.roster.byEntity[player]
	if p == nil || !r.Rewinds() {
		return
	}
	if r.inputs.beginFor(inputDrawn, player) {
		r.inputs.data = pack.AppendFloat(r.inputs.data, tick)
	}
	inputTick := r.sim.now.Number
	if !r.sim.ticking {
		inputTick++
	}
	p.inputAge, p.hasClaimed = ageOf(tick, inputTick), true
}

// ageOf returns by how many ticks a claim lies before now. A claim that is missing, NaN or in the future has age 0.
func ageOf(drawn float64, now uint64) float64 {
	if drawn > 0 && drawn < float64(now) {
		return float64(now) - drawn
	}
	return 0
}

// SetReflexAims says whether a player's server.lua sets the player's aim or look, or presses a button. While it does,
// the player's input counts as given in the present.
func (r *rewinding) SetReflexAims(player ecs.Entity, aims bool) {
	mustNotBeFrozen(r.sim.world, "set who aims")
	if p := r.roster.byEntity[player]; p != nil && p.reflexAims != aims {
		if r.inputs.beginFor(inputReflexAims, player) {
			r.inputs.data = pack.AppendBool(r.inputs.data, aims)
		}
		p.reflexAims = aims
	}
}

// recordPositions adds the ending tick to the history.
func (r *rewinding) recordPositions() {
	if !r.Rewinds() || r.roster.Seated() == 0 {
		r.history = nil
		return
	}
	if r.history == nil {
		r.history = space.NewHistory(r.sim.world, r.sim.builtins, r.sim.config.Plane, r.sim.rate, r.maxAge())
	}
	r.history.Record(r.sim.now.Number)
}

func (r *rewinding) momentSeenBy(player ecs.Entity) (space.Moment, error) {
	p := r.roster.byEntity[player]
	switch {
	case p == nil:
		return space.Moment{}, errors.New("seenBy must be a player of this room")
	case r.maxAge() == 0:
		return space.Moment{}, errNoHistory
	}
	measured := r.ticksInMs(p.roundTripMs+p.leadMs+maxBufferMs) + maxBufferTicks
	if age := min(r.claimedAge(p), measured, r.maxAge()); age > 0 && r.history != nil {
		return r.history.At(float64(r.sim.now.Number) - age), nil
	}
	return space.Moment{}, nil
}

func (r *rewinding) ticksInMs(ms uint64) float64 { return float64(ms) * float64(r.sim.rate) / 1000 }

// claimedAge returns how many ticks old a player claims that its screen was, when it gave the running command or
// else this tick's input.
func (r *rewinding) claimedAge(p *player) float64 {
	switch command := &r.requests.running; {
	case command.Reflex:
		return 0
	case command.player == p.entity && command.Drawn != 0:
		return ageOf(command.Drawn, r.sim.now.Number)
	case p.state != connected || p.reflexAims:
		return 0
	case !p.hasClaimed: // Even a client that says nothing is a round trip behind.
		return r.ticksInMs(p.roundTripMs)
	}
	return p.inputAge
}
