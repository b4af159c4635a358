package predict

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestAPressThatTheServerTakesEarlyIsShownOnce(t *testing.T) {
	l, flare := ledger{slack: 8}, cause{rule: "light", isSpawn: true}
	first, _ := l.predict(flare, 648, 95, true)
	second, _ := l.predict(flare, 652, 97, true)

	confirmed, _ := l.confirm(flare, 611) // The server takes both presses, and owes the second.
	l.noteFrame(611, 98, 1)
	l.beginReplay(611)
	replayed, isNew := l.predict(flare, 612, 0, false)

	testkit.Equal(t, confirmed, first)
	testkit.Equal(t, replayed, second)
	testkit.Equal(t, isNew, false)
}

func TestAnExpectationLastsUntilItsLatestPressHasRun(t *testing.T) {
	l, lit := ledger{slack: 8}, cause{rule: "light", name: "lit"}
	l.predict(lit, 348, 56, true)
	l.noteFrame(442, 82, 2) // The server's notification is lost, so a later press takes the expectation over.
	l.beginReplay(442)
	l.predict(lit, 443, 94, false)

	l.noteFrame(470, 82, 0)
	l.beginReplay(470)
	_, isNew := l.predict(lit, 471, 94, false)

	testkit.Equal(t, isNew, false)
}
