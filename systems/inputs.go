package systems

// A tick's inputs are what has reached the room from outside its rules, in order.
// Each is its kind as a byte, and then, in the parts of package pack:
//
//	join                            name, identity, options
//	disconnect, reconnect, leave    the player
//	kick                            the player, the reason
//	submit                          the player, the request
//	steer, aim                      the player, its input or aim
//	send                            name, parameters, delay
//	clock                           Tick.Unix; it marks the beginning of the tick
//	modules                         nothing; it marks the end of the intake

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// ErrBadInputs is the cause when a room is to replay bytes that AppendInputs did not write.
var ErrBadInputs = errors.New("the tick's inputs are malformed")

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
)

type inputLog struct {
	keepsInputs bool
	replays     bool
	inputs      []byte
	inputsEnd   int // of the last tick's; any later one counts as coming before the next tick
	ruleDepth   int // what a running rule does is no input: a replay runs it again
}

// KeepInputs makes the room keep what reaches it from outside its rules, through
// Join, Disconnect, Reconnect, Leave, Kick, Submit, SetInput, SetAim and Send.
func (r *Room) KeepInputs() { r.keepsInputs = true }

// AppendInputs hands over the inputs of the last tick, and those that came before it
// began. Call it after each Tick.
func (r *Room) AppendInputs(dst []byte) []byte {
	dst = append(dst, r.inputs[:r.inputsEnd]...)
	r.inputs, r.inputsEnd = slices.Delete(r.inputs, 0, r.inputsEnd), 0
	return dst
}

// keep starts an input, and reports whether the caller is to append the rest.
// Between two ticks, the commands that were sent earlier go first.
func (r *Room) keep(kind inputKind) bool {
	if !r.ticking && r.ruleDepth == 0 {
		r.takeInbox()
	}
	return r.beginInput(kind)
}

func (r *Room) beginInput(kind inputKind) bool {
	if !r.keepsInputs || r.ruleDepth > 0 {
		return false
	}
	r.inputs = append(r.inputs, byte(kind))
	return true
}

// keepOf is keep for an input that begins with a player.
func (r *Room) keepOf(kind inputKind, player ecs.Entity) bool {
	kept := r.keep(kind)
	if kept {
		r.inputs = pack.AppendUint(r.inputs, player)
	}
	return kept
}

// Replay is Tick with inputs from AppendInputs, in place of the wall clock, the
// observers' Intake and the modules' step.
func (r *Room) Replay(inputs []byte) error {
	in := &pack.Reader{Rest: inputs, Malformed: ErrBadInputs}
	r.replays = true
	r.play(in, inputClock)
	unix := in.Float()
	if in.Err != nil {
		return in.Err
	}
	fault := r.tick(outside{
		clock:   func(r *Room) { r.now.Unix = unix },
		intake:  func(r *Room) { r.play(in, inputModules) },
		modules: func(r *Room) { r.play(in, inputClock) },
	})
	return cmp.Or(in.Finish(), fault)
}

// play applies inputs up to a mark or their end. What was refused is refused again,
// so the outcomes do not matter.
func (r *Room) play(in *pack.Reader, until inputKind) {
	player := func() ecs.Entity { return ecs.Entity(in.Uint()) }
	for len(in.Rest) > 0 {
		switch kind := inputKind(in.Byte()); kind {
		case until:
			return
		case inputJoin:
			_, _ = r.Join(Applicant{in.Text(), in.Text(), payload.Read(in)})
		case inputDisconnect:
			r.Disconnect(player())
		case inputReconnect:
			_ = r.Reconnect(player())
		case inputLeave:
			r.Leave(player())
		case inputKick:
			_ = r.Kick(player(), in.Text())
		case inputSubmit:
			r.Submit(player(), readRequest(in))
		case inputSteer:
			_ = r.SetInput(player(), readAgentInput(in))
		case inputAim:
			_ = r.SetAim(player(), readAim(in))
		case inputSend:
			r.enqueue(sentCommand{in.Text(), readFields(in), in.Float()})
		default:
			in.Fail("an input of kind %d is out of place", kind)
		}
	}
}
