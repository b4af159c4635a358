package local

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/scripting/predicted"
	"github.com/tickwire/tickwire/systems"
)

const reportsPerSecond = 4

// prediction loads a game's predicted rules, and drives the predictor with the client's frames and ticks.
type prediction struct {
	predictor  *predict.Predictor  // nil while nothing is predicted
	simulation *systems.Prediction // what the predictor runs
	hasRules   bool                // There has been a predictor.

	rules    *wire.Rules   // the latest from the server, or nil
	catalog  *wire.Catalog // what the simulation was loaded with; nil if the rules are newer
	seat     seat          // for whom the predictor was made
	isBehind bool          // a frame or a tick has come since the predictor last advanced

	unreported wire.Corrections
	reportedAt uint64 // the tick of the last report
}

// A seat says how long ids and sequence numbers keep their meaning.
type seat struct {
	session int
	epoch   uint64
}

// SetRules takes a Rules frame, and keeps the rules for the keyframe that follows them.
func (g *Game) SetRules(frame []byte) (err error) {
	g.rules, err = wire.ParseRules(frame)
	g.catalog = nil
	return err
}

// Predictor returns the predictor, or nil while nothing is predicted.
func (g *Game) Predictor() *predict.Predictor { return g.predictor }

// IsPredicted reports whether the game has predicted rules, or has had them since the player joined.
func (g *Game) IsPredicted() bool { return g.hasRules }

// confirmPrediction hands a frame to the predictor. It returns the places of the frame's notifications that the
// player has heard already.
func (g *Game) confirmPrediction(report wire.Report) (heard map[uint64]bool) {
	if g.predictor != nil && g.seat == (seat{g.sessions, g.replica.Epoch()}) {
		if g.catalog == nil { // What the old rules have predicted says nothing about the new ones.
			g.predictor.Distrust()
		}
		var mistake string
		if heard, mistake = g.predictor.Confirm(report); mistake != "" {
			g.stats.Corrections++
			g.unreported = wire.Corrections{Count: g.unreported.Count + 1, Mistake: cmp.Or(g.unreported.Mistake, mistake)}
		}
		g.reportCorrections(report.Tick)
	}
	if g.isBehind = true; report.Current {
		g.followRules()
	}
	return heard
}

// reportCorrections tells the server of the latest corrections, at most reportsPerSecond times a second.
func (g *Game) reportCorrections(tick uint64) {
	if report := g.unreported; report.Count > 0 && tick-g.reportedAt >= uint64(g.welcome.TickRate/reportsPerSecond) {
		report.Mistake = strings.ToValidUTF8(report.Mistake[:min(len(report.Mistake), wire.MaxMistakeBytes)], "")
		g.session.SendCorrections(report)
		g.unreported, g.reportedAt = wire.Corrections{}, tick
	}
}

// followRules loads the rules if they, the catalog or the seat have changed.
func (g *Game) followRules() {
	if g.rules == nil {
		g.stopPredicting()
		return
	}
	catalog, now := g.updater.Catalog(), seat{g.sessions, g.replica.Epoch()}
	isLoaded := g.catalog != nil && g.seat == now &&
		(g.catalog == catalog || slices.EqualFunc(g.catalog.Components, catalog.Components, (*ecs.Schema).Equal))
	if g.catalog = catalog; isLoaded {
		return
	}
	earlier, earlierSeat := g.predictor, g.seat
	g.stopPredicting()
	g.seat = now
	simulation, err := predicted.Load(g.rules, catalog, predicted.Config{
		TickRate: g.welcome.TickRate, Room: g.welcome.Room, Setup: g.config.Predicted, Logger: g.config.Logger,
	})
	if err != nil {
		g.config.Logger.Error("playing without prediction", "cause", err.Error())
	}
	if err != nil || simulation == nil {
		return
	}
	if g.predictor, g.simulation = earlier, simulation; earlier == nil || earlierSeat != now {
		g.predictor = predict.New(g.replica, g.welcome.Player, g.welcome.TickRate, g.holdPredicted)
	}
	g.predictor.SetRules(simulation)
	g.hasRules = true
	g.Timeline.Start(func() { g.isBehind = true })
	g.session.AskTiming()
}

func (g *Game) stopPredicting() {
	if g.predictor != nil {
		g.Timeline.stop()
		g.simulation.Release()
		g.predictor, g.simulation = nil, nil
	}
}

// isTicking reports whether predicted ticks can run. They need a connection, and a replica to start from. They begin
// before Start, so that even the first input is stamped.
func (g *Game) isTicking() bool {
	return g.Timeline.onTick != nil && g.isConnected && g.isCurrent && !g.isEnded
}

// TickDue returns when RunTicks has the next tick to begin, or false if that has to wait for a frame.
func (g *Game) TickDue() (time.Time, bool) {
	due, can := g.Timeline.Clock.Due()
	return due, can && g.isTicking()
}

// RunTicks begins the ticks that are due, and predicts them.
func (g *Game) RunTicks() {
	if !g.isTicking() {
		return
	}
	for now := time.Now(); g.isTicking() && g.Timeline.Clock.Advance(now); {
		g.session.SendStamp(g.Timeline.Clock.Tick())
		g.Timeline.onTick()
	}
	g.predict()
}

// predict brings the prediction up to the clock's tick. However many frames have come, it replays at most once.
func (g *Game) predict() {
	if g.predictor == nil || !g.isBehind || !g.isCurrent || g.isEnded {
		return
	}
	g.isBehind = false
	fresh, err := g.predictor.Advance(g.Timeline.Unconfirmed())
	if g.stats.PredictedTicks += fresh; err != nil {
		g.config.Logger.Error("the predicted rules have failed; playing without them", "cause", err.Error())
		g.stopPredicting()
	}
	g.PassNotifications()
	if fresh > 0 && g.isStarted && g.config.OnPredicted != nil {
		g.config.OnPredicted()
	}
}
