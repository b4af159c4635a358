package frontend

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// These limit the rate at which the server may print lines to the client's console.
const (
	lineBurst      = 200
	linesPerSecond = 200
)

// Driver is the handle by which a client drives a [Runner]: it runs the frames, passes on what the server sends,
// and closes the runner. The client keeps the driver to itself, and gives the application only the runner.
type Driver struct {
	*Runner
	frame       Frame
	agentInput  agentInput
	download    *download
	serverLines *rate.Limiter
}

// NewDriver is for Tickwire's own packages. It returns the driver of a new runner that has no modules yet. The
// caller must close the driver. The origin is the server's host name. A game's modules have a separate Storage
// for each origin, so that one server cannot read another's.
func NewDriver(host Host, game modmsg.Game, origin string) *Driver {
	r := &Runner{device: device{host: host, game: game, origin: origin, plane: "xy", gameStores: map[string]bool{}}}
	r.camera.Active, r.camera.Output = true, r.newMedia()
	return &Driver{Runner: r, serverLines: rate.NewLimiter(linesPerSecond, lineBurst)}
}

// Frame runs the modules for one frame, dt after the previous frame, and shows the host what they
// drew. The replica must not change meanwhile.
func (d *Driver) Frame(dt time.Duration) {
	if d.closed {
		return
	}
	d.delta = max(dt, 0)
	d.now += d.delta
	d.readScreen()
	for in := range d.running() {
		in.cameras.track()
	}
	d.readInput()
	for _, e := range d.entries {
		if e.trial != nil {
			d.try(e)
		}
		if e.running != nil {
			d.run(e)
		}
	}
	d.controls.endFrame()
	d.upload()
	d.sendAgentInput()
	d.fetch()
	d.show()
}

func (d *Driver) show() {
	f := &d.frame
	*f = Frame{Plane: d.plane, Draws: f.Draws[:0], Cameras: append(f.Cameras[:0], d.camera.Camera), Panels: f.Panels[:0], Actions: f.Actions[:0]}
	for in := range d.running() {
		f.Draws = append(f.Draws, in.canvas.finished...)
		f.Panels = append(f.Panels, in.panel)
		for _, c := range in.cameras.created {
			if c.Active {
				f.Cameras = append(f.Cameras, c.Camera)
			}
		}
		for _, a := range in.actions.list {
			if !a.disabled && a.shownPath != "" {
				f.Actions = append(f.Actions, Action{in.module.Name, a.name, a.shownPath})
			}
		}
	}
	d.host.Show(*f)
}

// Receive takes a message that the server has sent to the player's modules.
func (d *Driver) Receive(topic string, data any) {
	if d.closed {
		return
	}
	message, err := modmsg.ParseDown(topic, data)
	if err != nil {
		d.printServerLine("[server] " + err.Error())
	}
	switch m := message.(type) {
	case modmsg.Offer:
		d.repeatRequests()
		d.takeOffer(m)
	case modmsg.Chunk:
		d.takeChunk(m)
	case modmsg.Started:
		d.serverStarted(m.Instance)
	case modmsg.Refused:
		d.serverRefused(m.Instance, m.Reason)
	case modmsg.Stopped:
		d.serverStopped(m.Instance, m.Reason)
	case modmsg.Table:
		d.serverTable(m)
	case modmsg.Console:
		d.uploads.hear(m)
		d.printServerLine(m.Line)
	}
}

// printServerLine prints a line from the server, unless there have been too many. The server has a lower limit
// of its own, but the client cannot trust the server to keep to that limit.
func (d *Driver) printServerLine(line string) {
	if d.allow(d.serverLines) {
		d.print(line)
	}
}

// Notify passes an event from the game to the running modules. about is the entity that the event concerns, or
// ecs.None. The runner keeps the data, and never changes it.
func (d *Driver) Notify(name string, about ecs.Entity, data any) {
	for in := range d.running() {
		in.script.Events.Notify(name, about, data)
	}
}

// Rejoined tells the runner that the client has joined again as a new player, whose modules the
// server does not know. The Reflex module is uploaded again, and restarts.
func (d *Driver) Rejoined() {
	d.uploadAgain()
	d.download, d.agentInput = nil, agentInput{}
}

// Restart starts the running modules afresh, for another room. Call Rejoined first, which restarts the Reflex module.
func (d *Driver) Restart() {
	for _, e := range d.entries {
		if in := e.running; in != nil {
			e.stop()
			if !in.module.IsReflex {
				d.start(in.version, 0)
			}
		}
	}
}

// Close ends all modules, and saves their Storage. It may be called repeatedly.
func (d *Driver) Close() {
	if d.closed {
		return
	}
	for _, e := range d.entries {
		if d.active(e) {
			d.end(e, Stopped, "the modules were closed")
		}
	}
	d.upload()
	d.sendAgentInput()
	d.closed = true
}

// readInput passes the frame's keys to every action. While a text field has the focus, all actions
// are released and ignore keys. So are those of other modules while a module's window locks the input.
func (d *Driver) readInput() {
	d.input = d.host.Input()
	d.controls.beginFrame(d.input)
	typing, locked := d.input.Typing, false
	for in := range d.running() {
		typing = typing || in.panel.Tree.Focused() != 0
		locked = locked || in.locksInput()
	}
	for in := range d.running() {
		in.actions.hear(typing || locked && !in.locksInput())
	}
}
