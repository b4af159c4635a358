package client

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/scripting/predicted"
	"github.com/tickwire/tickwire/systems"
)

// prediction loads a game's predicted rules, and drives the predictor with the client's frames and ticks.
type prediction struct {
	predictor  *predict.Predictor  // nil while nothing is predicted
	simulation *systems.Prediction // what the predictor runs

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

// takeRules keeps the rules for the keyframe that follows them.
func (c *Client) takeRules(frame []byte) {
	c.stats.Bytes += uint64(len(frame))
	rules, err := wire.ParseRules(frame)
	if err != nil {
		c.end(err)
	}
	c.rules, c.catalog = rules, nil
}

// confirm hands a frame to the predictor. It returns the places of the frame's notifications that the player has
// heard already.
func (c *Client) confirm(report wire.Report) (heard map[uint64]bool) {
	if c.predictor != nil && c.seat == (seat{c.session, c.replica.Epoch()}) {
		if c.catalog == nil { // What the old rules have predicted says nothing about the new ones.
			c.predictor.Distrust()
		}
		var mistake string
		if heard, mistake = c.predictor.Confirm(report); mistake != "" {
			c.stats.Corrections++
			c.unreported = wire.Corrections{Count: c.unreported.Count + 1, Mistake: cmp.Or(c.unreported.Mistake, mistake)}
		}
		c.reportCorrections(report.Tick)
	}
	if c.isBehind = true; report.Current {
		c.followRules()
	}
	return heard
}

// reportCorrections tells the server of the latest corrections, no more often than the client acknowledges ticks.
func (c *Client) reportCorrections(tick uint64) {
	if report := c.unreported; report.Count > 0 && tick-c.reportedAt >= uint64(c.welcome.TickRate/acksPerSecond) {
		report.Mistake = strings.ToValidUTF8(report.Mistake[:min(len(report.Mistake), wire.MaxMistakeBytes)], "")
		c.writer.send(outgoing{frame: report.Append(nil)})
		c.unreported, c.reportedAt = wire.Corrections{}, tick
	}
}

// followRules loads the rules if they, the catalog or the seat have changed.
func (c *Client) followRules() {
	if c.rules == nil {
		c.stopPredicting()
		return
	}
	catalog, now := c.updater.Catalog(), seat{c.session, c.replica.Epoch()}
	isLoaded := c.catalog != nil && c.seat == now &&
		(c.catalog == catalog || slices.EqualFunc(c.catalog.Components, catalog.Components, (*ecs.Schema).Equal))
	if c.catalog = catalog; isLoaded {
		return
	}
	earlier, earlierSeat := c.predictor, c.seat
	c.stopPredicting()
	c.seat = now
	simulation, err := predicted.Load(c.rules, catalog, predicted.Config{
		TickRate: c.welcome.TickRate, Room: c.welcome.Room, Setup: c.config.Predicted, Logger: c.config.Logger,
	})
	if err != nil {
		c.config.Logger.Error("playing without prediction", "cause", err.Error())
	}
	if err != nil || simulation == nil {
		return
	}
	if c.predictor, c.simulation = earlier, simulation; earlier == nil || earlierSeat != now {
		c.predictor = predict.New(c.replica, c.Player(), c.welcome.TickRate, func(n Notification) { c.held = append(c.held, n) })
	}
	c.predictor.SetRules(simulation)
	c.startClock(func() { c.isBehind = true })
}

func (c *Client) stopPredicting() {
	if c.predictor != nil {
		c.stopClock()
		c.simulation.Release()
		c.predictor, c.simulation = nil, nil
	}
}

// predict brings the prediction up to the clock's tick. However many frames have come, it replays at most once.
func (c *Client) predict() {
	if c.predictor == nil || !c.isBehind || !c.current || c.err != nil {
		return
	}
	c.isBehind = false
	fresh, err := c.predictor.Advance(c.unconfirmed())
	if c.stats.PredictedTicks += fresh; err != nil {
		c.config.Logger.Error("the predicted rules have failed; playing without them", "cause", err.Error())
		c.stopPredicting()
	}
	c.passNotifications()
	if fresh > 0 && c.joined && c.config.OnPredicted != nil {
		c.config.OnPredicted()
	}
}
