package local

import (
	"time"

	"github.com/tickwire/tickwire/client/shown"
)

// showing is what a game keeps for drawing. It costs nothing until a program or a module asks what is shown.
type showing struct{ shown *shown.Updater }

// View returns the view as it was last shown.
func (g *Game) View() *shown.View {
	if g.shown == nil {
		g.shown = shown.NewUpdater(g.replica, g.welcome.TickRate, time.Now())
	}
	return g.shown.View
}

// Show brings the view to the present, and chooses the tick at which it shows other players' objects.
func (g *Game) Show() {
	g.View()
	now := time.Now()
	g.shown.Show(now, g.shownPrediction(), g.Timeline.Clock.Fraction(now))
}

// ShowTick is Show for a page, which chooses that tick itself.
func (g *Game) ShowTick(tick float64) {
	g.View()
	now := time.Now()
	g.shown.ShowTick(tick, now, g.shownPrediction(), g.Timeline.Clock.Fraction(now))
}

func (g *Game) shownPrediction() shown.Prediction {
	if g.predictor == nil {
		return nil // A nil pointer would make an interface that is not nil.
	}
	return g.predictor
}
