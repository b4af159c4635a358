package local

import (
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/systems"
)

// Session sends a game's frames to the server. It tells the game's [Timeline] of each command and input that it
// numbers, also of those that the game has asked for.
type Session interface {
	// SendCommand calls done later with the outcome, unless it fails at once.
	SendCommand(name string, params map[string]any, done func(error)) error
	// SendMessage sends a module's message, and calls refused if the server refuses it.
	SendMessage(topic string, data any, refused func(reason string)) error
	SetInput(components.AgentInput) error
	// SendStamp tells the server that the client has begun a tick.
	SendStamp(tick uint64)
	SendCorrections(wire.Corrections)
	// AskTiming asks the server for its timing, on this connection and on all later connections.
	AskTiming()
}

// Config says what a game runs, and whom it tells. Only Logger and OnNotification are required.
type Config struct {
	Host            frontend.Host // nil for no modules
	Origin          string        // the server's host name, which keeps the modules' Storage apart
	Predicted       func(*systems.Simulation) error
	MaxReplicaBytes int
	Logger          *slog.Logger

	// No callback is called before Start, or after End.
	OnNotification func(n payload.Notification, isPredicted bool)
	OnPredicted    func()
}

// Stats counts what has happened to a game.
type Stats struct {
	PredictedTicks, Corrections int
	DroppedNotifications        uint64 // those that the game itself has dropped
}

// Game is one player's copy of a room, with the Lua that runs on it. It is not safe for concurrent use.
type Game struct {
	Timeline Timeline

	config  Config
	session Session
	replica *replica.Replica
	updater *replica.Updater
	welcome wire.Welcome
	stats   Stats

	sessions    int  // counts the welcomes that have restarted the sequence numbers
	isConnected bool // The session has a connection.
	isCurrent   bool // The replica shows the last frame's tick.
	isMoving    bool // The player has left a room, and the replica does not hold the next yet.
	isStarted   bool
	isEnded     bool

	prediction
	notifications
	showing
	modules
}

// New returns a game that waits for its first Welcome.
func New(session Session, config Config) *Game {
	g := &Game{config: config, session: session}
	g.replica, g.updater = replica.New(config.MaxReplicaBytes)
	if config.Host != nil { // The driver has to be there for the server's first messages.
		g.driver = frontend.NewDriver(config.Host, moduleGame{g}, config.Origin)
	}
	return g
}

// Replica returns the copy of what the server has confirmed.
func (g *Game) Replica() *replica.Replica { return g.replica }

// Stats returns the game's statistics.
func (g *Game) Stats() Stats { return g.stats }

// Connect begins a connection. The handshake's duration is the first estimate of the round trip.
func (g *Game) Connect(welcome wire.Welcome, isNewSession bool, handshake time.Duration) {
	if isNewSession {
		g.sessions++
		g.Timeline.forgetSent()
		g.dropHeld()
	}
	if isNewSession || welcome.Run != g.welcome.Run { // The server has forgotten the input and the modules.
		g.Timeline.input = wire.InputState{}
		if g.driver != nil && g.isStarted {
			g.driver.Rejoined()
		}
	}
	g.welcome, g.isConnected = welcome, true
	g.rules = nil // Each connection is sent the rules anew, if the game still has any.
	g.Timeline.reset(welcome.TickRate, handshake)
}

// Disconnect stops the predicted ticks until the next connection.
func (g *Game) Disconnect() { g.isConnected = false }

// Apply applies a keyframe or a batch to the replica, as [replica.Updater.Apply] does. Confirm has to follow.
func (g *Game) Apply(frame []byte) (wire.Report, error) { return g.updater.Apply(frame) }

// Confirm takes in all that a frame holds besides the state. It returns the places of the frame's notifications that
// the player has heard already, from the prediction. It runs no callback.
func (g *Game) Confirm(report wire.Report, arrived time.Time) (heard map[uint64]bool) {
	if g.isCurrent = report.Current; g.isCurrent && g.shown != nil && !g.isMoving {
		g.shown.Arrive(arrived)
	}
	g.Timeline.confirm(report, arrived)
	heard = g.confirmPrediction(report)
	g.hold(report, heard)
	if g.isCurrent && g.isMoving {
		g.enterRoom(arrived)
	}
	return heard
}

// Start lets modules and callbacks run. Call it once the replica holds the player's first view.
func (g *Game) Start() {
	g.isStarted = true
	g.seesShown, g.frameAt = g.IsPredicted(), time.Now()
}

// IsStarted reports whether Start has been called.
func (g *Game) IsStarted() bool { return g.isStarted }

// LeaveRoom says that the player is on the way to another room. The replica shows the old room until the next is whole.
func (g *Game) LeaveRoom() {
	g.stopPredicting()
	g.updater.StartAfresh()
	g.Timeline.forgetSent()
	g.isMoving, g.isCurrent, g.unshown, g.reportedAt = true, false, nil, 0
}

// ShowsOldRoom reports whether the replica still shows the room that the player has left.
func (g *Game) ShowsOldRoom() bool { return g.updater.IsStale() }

func (g *Game) enterRoom(at time.Time) {
	g.isMoving = false
	if g.shown != nil {
		g.shown.StartAfresh(g.welcome.TickRate, at)
	}
	if g.driver != nil && g.isStarted {
		g.Start()
		g.driver.Restart()
	}
}

// End stops the predicted ticks and the callbacks for good, since the session has ended.
func (g *Game) End() { g.isEnded = true }

// Close ends the modules, which may send their last messages, and frees the predicted rules. It may be called repeatedly.
func (g *Game) Close() {
	if g.driver != nil && g.isStarted {
		g.driver.Close()
	}
	g.stopPredicting()
}
