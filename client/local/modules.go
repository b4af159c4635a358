package local

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/space"
)

// While no frames run, at most maxUnshown notifications wait for the modules. Older ones are passed on at once.
const maxUnshown = 1024

// modules runs the main.lua of each of a player's modules. Its driver is nil if Config has no Host.
type modules struct {
	driver    *frontend.Driver
	frameAt   time.Time
	refusalAt time.Time // when a refused message was last reported on the console
	// seesShown says that the game had predicted rules when the player entered the room. A module keeps its world for life.
	seesShown bool
	unshown   []unshownNotification
}

// An unshownNotification waits until the modules are shown the objects that it names.
type unshownNotification struct {
	payload.Notification
	tick uint64
}

// Modules returns the player's modules, or nil if Config has no Host.
func (g *Game) Modules() *frontend.Runner {
	if g.driver == nil {
		return nil
	}
	return g.driver.Runner
}

// ModulesSeeShown reports whether the modules read the view instead of the replica.
func (g *Game) ModulesSeeShown() bool { return g.seesShown }

// Receive takes a message that the server has sent to the player's modules.
func (g *Game) Receive(topic string, data any) {
	if g.driver != nil {
		g.driver.Receive(topic, data)
	}
}

// RunModules runs one frame of the modules. It does not move the view on, so they see exactly what is drawn.
func (g *Game) RunModules() {
	if !g.isStarted || g.isMoving { // After a move, the modules restart in the next room.
		return
	}
	if g.seesShown {
		g.releaseShown()
	}
	now := time.Now()
	elapsed := now.Sub(g.frameAt)
	g.frameAt = now
	g.driver.Frame(elapsed)
}

// notifyModules passes a notification to the modules. If they see what is shown, it waits for their next frame.
func (g *Game) notifyModules(n payload.Notification) {
	if !g.seesShown {
		g.driver.Notify(n.Name, n.Entity, n.Data)
	} else if g.unshown = append(g.unshown, unshownNotification{n, g.replica.Tick()}); len(g.unshown) > maxUnshown {
		g.releaseOldest()
	}
}

// releaseShown passes the modules the waiting notifications, up to one that names an object that is yet to be shown.
func (g *Game) releaseShown() {
	view := g.View()
	isComing := func(e ecs.Entity) bool { return g.replica.World().Alive(e) && !view.World().Alive(view.ID(e)) }
	for len(g.unshown) > 0 {
		n := g.unshown[0]
		isAhead := float64(n.tick) > view.Tick() && n.tick <= g.replica.Tick()
		if isAhead && slices.ContainsFunc(payload.AppendEntities([]ecs.Entity{n.Entity}, n.Data), isComing) {
			return
		}
		g.releaseOldest()
	}
}

func (g *Game) releaseOldest() {
	n, view := g.unshown[0], g.View()
	g.unshown[0], g.unshown = unshownNotification{}, g.unshown[1:]
	g.driver.Notify(n.Name, view.ID(n.Entity), payload.MapEntities(n.Data, view.ID))
}

// moduleGame adapts a Game to modmsg.Game, the interface through which modules use a client. In a game with predicted
// rules they see what is shown, and in any other game the replica.
type moduleGame struct{ *Game }

// A source is the replica or the view.
type source interface {
	World() *ecs.World
	Maps() *space.Maps
	Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool
}

func (g moduleGame) source() source {
	if g.seesShown {
		return g.View()
	}
	return g.replica
}

func (g moduleGame) World() *ecs.World  { return g.source().World() }
func (g moduleGame) Maps() *space.Maps  { return g.source().Maps() }
func (g moduleGame) Player() ecs.Entity { return g.welcome.Player }
func (g moduleGame) Tick() uint64       { return g.replica.Tick() }
func (g moduleGame) TickRate() int      { return g.welcome.TickRate }
func (g moduleGame) CommandBytes() int  { return g.welcome.Limits.CommandBytes }

func (g moduleGame) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return g.source().Sent(e, c, f)
}

func (g moduleGame) SetInput(input components.AgentInput) error { return g.session.SetInput(input) }

func (g moduleGame) SendCommand(name string, params map[string]any, done func(error)) error {
	return g.session.SendCommand(name, g.confirmedIDs(params).(map[string]any), done)
}

func (g moduleGame) SendMessage(topic string, data any) error {
	return g.session.SendMessage(topic, g.confirmedIDs(data), g.printRefusal)
}

// confirmedIDs returns a module's value with the ids that the server knows.
func (g moduleGame) confirmedIDs(value any) any {
	if !g.seesShown {
		return value
	}
	return payload.MapEntities(value, g.View().ConfirmedID)
}

// printRefusal prints why a message was refused on the modules' console, at most once a second.
func (g moduleGame) printRefusal(reason string) {
	if now := time.Now(); now.Sub(g.refusalAt) >= time.Second {
		g.refusalAt = now
		g.config.Host.Print("[server] a module's message was refused: " + reason)
	}
}
