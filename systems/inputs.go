package systems

// A tick's inputs are the calls that have reached the room from outside its rules, in order.
// Each input is its kind as a byte, followed by these values in the encoding of package pack:
//
//	join                            name, identity, options; only recordings before version 3 have it
//	join with an account            the Applicant
//	disconnect, reconnect, leave    the player
//	kick                            the player, the reason
//	submit                          the player, the request
//	submit with a claim             the same, and the tick that was drawn
//	latency                         the player, its round trip and lead in milliseconds
//	drawn, reflex aims              the player, the tick or a bool
//	steer, aim                      the player, its input or aim
//	send                            name, parameters, delay
//	done                            a count, and the keys of delivered entries
//	answer                          a call's key, the status, the body
//	evict                           account, hold, reason
//	standings                       the board, its standings
//	save                            nothing; it marks a save that has followed other inputs between two ticks
//	clock                           Tick.Unix; it marks the beginning of the tick
//	modules                         nothing; it marks the end of the intake

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

type inputKind byte

// Recordings hold these numbers, so new kinds go at the end.
const (
	inputClock inputKind = iota
	inputModules
	inputJoin
	inputDisconnect
	inputReconnect
	inputLeave
	inputKick
	inputSubmit
	inputSteer
	inputAim
	inputSend
	inputSubmitDrawn
	inputLatency
	inputDrawn
	inputReflexAims
	inputJoinAccount
	inputDone
	inputAnswer
	inputEvict
	inputStandings
	inputSave
)

// InputLog records what reaches a room from outside its rules, through Join, Disconnect,
// Reconnect, Leave, Kick, Submit, SetInput, SetAim, Send, SetLatency, SetDrawn, SetReflexAims
// and the methods of Outbox. A Replayer plays that back.
type InputLog struct {
	sim     *Simulation
	enabled bool
	data    []byte
	tickEnd int // where the last tick's inputs end; later inputs belong to the next tick
}

// Enable starts the recording of inputs. From then on, call Take once for each tick.
func (l *InputLog) Enable() { l.enabled = true }

// Take appends the last tick's inputs to dst, including those that came before the tick began,
// and removes them from the log. Call it in Observer.Observe, or after Tick.
func (l *InputLog) Take(dst []byte) []byte {
	dst = append(dst, l.data[:l.tickEnd]...)
	l.data, l.tickEnd = slices.Delete(l.data, 0, l.tickEnd), 0
	return dst
}

// begin starts recording an input. It reports whether the input is recorded, in which case the caller must
// append the input's values to l.data. Between two ticks it drains the inbox first, so that commands sent
// earlier stay ahead of this input.
func (l *InputLog) begin(kind inputKind) bool {
	if !l.sim.ticking && l.sim.ruleDepth == 0 {
		l.sim.drainInbox()
	}
	return l.addKind(kind)
}

// beginFor is begin for an input whose first value is a player.
func (l *InputLog) beginFor(kind inputKind, player ecs.Entity) bool {
	recorded := l.begin(kind)
	if recorded {
		l.data = pack.AppendUint(l.data, player)
	}
	return recorded
}

// addKind appends an input's kind to the log, and reports whether it did. It skips the calls that rules make,
// because a replay runs the rules again.
func (l *InputLog) addKind(kind inputKind) bool {
	if !l.enabled || l.sim.ruleDepth > 0 {
		return false
	}
	l.data = append(l.data, byte(kind))
	return true
}

func (l *InputLog) addSend(c sentCommand) {
	if l.addKind(inputSend) {
		l.data = pack.AppendFloat(payload.Append(pack.AppendText(l.data, c.name), c.params), c.delay)
	}
}

func (l *InputLog) markTick() {
	if l.addKind(inputClock) {
		l.data = pack.AppendFloat(l.data, l.sim.now.Unix)
	}
}

func (l *InputLog) markSave() {
	if len(l.data) > l.tickEnd {
		l.addKind(inputSave)
	}
}

func (l *InputLog) markModules() { l.addKind(inputModules) }
func (l *InputLog) markEnd()     { l.tickEnd = len(l.data) }
