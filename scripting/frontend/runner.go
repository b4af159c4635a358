package frontend

import (
	"iter"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// Runner runs one player's modules. A program gets it from its client, and uses it
// on the client's goroutine.
type Runner struct {
	host   Host
	game   modmsg.Game
	origin string
	closed bool

	entries  []*entry
	chosen   *entry // the Reflex module that was asked for last
	link     link
	offer    *modmsg.Offer
	download *download
	recalled map[string]map[string]any

	now, delta  time.Duration // the sum of the frames' times, and the latest
	screen      Rect
	plane       string
	camera      camera
	input       Input
	agentInput  agentInput
	frame       Frame
	lastMedia   MediaID
	gameStores  map[string]bool
	serverLines allowance
}

// NewRunner is for Tickwire's own packages. It returns a runner without modules, which
// has to be closed. The origin is the server's host name: a game's modules have a
// separate Storage at each, so that one server cannot read another's.
func NewRunner(host Host, game modmsg.Game, origin string) *Runner {
	r := &Runner{host: host, game: game, origin: origin, plane: "xy", gameStores: map[string]bool{}}
	r.camera.Active, r.camera.Output = true, r.newMedia()
	return r
}

// Frame runs the modules for one frame, which comes dt after the one before, and
// shows the host what they drew. The replica must not change meanwhile.
func (r *Runner) Frame(dt time.Duration) {
	if r.closed {
		return
	}
	r.delta = max(dt, 0)
	r.now += r.delta
	r.aimCameras()
	r.readInput()
	for _, e := range r.entries {
		if e.trial != nil {
			r.try(e)
		}
		if e.running != nil {
			r.run(e)
		}
	}
	r.upload()
	r.sendAgentInput()
	r.fetch()
	r.show()
}

func (r *Runner) run(e *entry) {
	in := e.running
	switch err := in.step(); {
	case err == nil:
	case in.half.Loaded():
		r.halt(e, Stopped, in.reason(err))
		r.say(e.name, "stopped: %s", e.reason)
	default:
		r.halt(e, Refused, in.reason(err))
		r.say(e.name, "not started: %s", e.reason)
	}
}

func (r *Runner) show() {
	f := &r.frame
	*f = Frame{Plane: r.plane, Draws: f.Draws[:0], Cameras: append(f.Cameras[:0], r.camera.Camera), Panels: f.Panels[:0], Actions: f.Actions[:0]}
	for in := range r.running() {
		f.Draws = append(f.Draws, in.canvas.finished...)
		f.Panels = append(f.Panels, in.panel)
		for _, c := range in.cameras {
			if c.Active {
				f.Cameras = append(f.Cameras, c.Camera)
			}
		}
		for _, a := range in.actions {
			if !a.disabled && len(a.Bindings) > 0 {
				f.Actions = append(f.Actions, Action{in.module.Name, a.Name, a.Bindings[0]})
			}
		}
	}
	r.host.Show(*f)
}

// Receive takes a message that the server has sent to the player's modules.
func (r *Runner) Receive(topic string, data any) {
	if r.closed {
		return
	}
	message, err := modmsg.ParseDown(topic, data)
	if err != nil {
		r.printServerLine("[server] " + err.Error())
	}
	switch m := message.(type) {
	case modmsg.Offer:
		r.takeOffer(m)
	case modmsg.Chunk:
		r.takeChunk(m)
	case modmsg.Started:
		r.serverStarted(m.Instance)
	case modmsg.Refused:
		r.serverRefused(m.Instance, m.Reason)
	case modmsg.Stopped:
		r.serverStopped(m.Instance, m.Reason)
	case modmsg.Table:
		r.serverTable(m)
	case modmsg.Console:
		r.printServerLine(m.Line)
	}
}

// Notify passes on an event that the game has sent to the player, about an entity
// or None. The runner keeps the data, and never changes it.
func (r *Runner) Notify(name string, about ecs.Entity, data any) {
	for in := range r.running() {
		in.half.Events.Notify(name, about, data)
	}
}

// Rejoined says that the client is back as a new player, of whose modules the
// server knows nothing. The Reflex module is uploaded again, and starts afresh.
func (r *Runner) Rejoined() {
	r.uploadAgain()
	r.download, r.agentInput.sent = nil, modmsg.Input{}
}

// Close ends all modules, and saves their Storage. It may be called repeatedly.
func (r *Runner) Close() {
	if r.closed {
		return
	}
	for _, e := range r.entries {
		if r.active(e) {
			r.end(e, Stopped, "the modules were closed")
		}
	}
	r.upload()
	r.sendAgentInput()
	r.closed = true
}

func (r *Runner) running() iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		for _, e := range r.entries {
			if e.running != nil && !yield(e.running) {
				return
			}
		}
	}
}

func (r *Runner) send(m modmsg.Message) error { return r.game.SendMessage(modmsg.Encode(m)) }

func (r *Runner) newMedia() MediaID {
	r.lastMedia++
	return r.lastMedia
}
