package systems

import (
	"cmp"
	"errors"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/systems/outbox"
)

// ErrBadInputs is the cause when a Replayer gets bytes that do not come from InputLog.Take.
var ErrBadInputs = errors.New("the tick's inputs are malformed")

// Replayer ticks a room with recorded inputs. They replace the wall clock, the observers'
// Intake, the modules' step and the commands that outside code sends.
type Replayer struct {
	room *Room
	in   pack.Reader
	unix float64 // the wall clock of the tick that is being replayed
}

// NewReplayer returns a replayer for a room that has started as the recorded room did.
func NewReplayer(room *Room) *Replayer {
	room.inbox.discards = true
	return &Replayer{room: room}
}

// Tick is Room.Tick with the inputs that InputLog.Take has given for one tick.
func (p *Replayer) Tick(inputs []byte) error {
	p.in = pack.Reader{Rest: inputs, Malformed: ErrBadInputs}
	p.playUntil(inputClock)
	if p.unix = p.in.Float(); p.in.Err != nil {
		return p.in.Err
	}
	fault := p.room.tick(p)
	return cmp.Or(p.in.Finish(), fault)
}

func (p *Replayer) readTime()   { p.room.now.Unix = p.unix }
func (p *Replayer) runIntake()  { p.playUntil(inputModules) }
func (p *Replayer) runModules() { p.playUntil(inputClock) }

// playUntil applies inputs up to a mark, or to their end. It ignores their outcomes, because
// what was refused in the recorded run is refused again.
func (p *Replayer) playUntil(mark inputKind) {
	r, in := p.room, &p.in
	player := func() ecs.Entity { return ecs.Entity(in.Uint()) }
	for len(in.Rest) > 0 {
		switch kind := inputKind(in.Byte()); kind {
		case mark:
			return
		case inputJoin, inputJoinAccount:
			_, _ = r.Join(readApplicant(in, kind))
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
		case inputSubmitDrawn:
			sender, request := player(), readRequest(in)
			request.Drawn = in.Float()
			r.Submit(sender, request)
		case inputLatency:
			r.setLatency(player(), in.Uint(), in.Uint())
		case inputDrawn:
			r.SetDrawn(player(), in.Float())
		case inputReflexAims:
			r.SetReflexAims(player(), in.Bool())
		case inputSteer:
			_ = r.SetInput(player(), readAgentInput(in))
		case inputAim:
			_ = r.SetAim(player(), readAim(in))
		case inputSend:
			r.enqueue(sentCommand{in.Text(), payload.ReadFields(in), in.Float()})
		case inputDone:
			for range in.Items {
				r.outbox.Done(outbox.ReadKey(in))
			}
		case inputAnswer:
			r.outbox.Answer(outbox.ReadKey(in), int(in.Uint()), in.Bytes())
		case inputEvict:
			r.outbox.Evict(in.Text(), in.Text(), in.Text())
		case inputStandings:
			r.outbox.SetStandings(in.Text(), outbox.ReadStandings(in))
		case inputSave:
			r.prepareSave()
		default:
			in.Fail("an input of kind %d is out of place", kind)
		}
	}
}
