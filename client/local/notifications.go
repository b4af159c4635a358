package local

import (
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

// maxHeldBytes bounds the notifications that are held until a keyframe is complete.
const maxHeldBytes = 16 << 20

// notifications holds the notifications that wait until the replica shows their tick.
type notifications struct {
	held      []heldNotification
	heldBytes int // the encoded size of those that came in partial frames
}

type heldNotification struct {
	payload.Notification
	isPredicted bool
}

// hold keeps a frame's notifications for delivery, but for those at the places that the player has heard already.
func (g *Game) hold(report wire.Report, heard map[uint64]bool) {
	for i, n := range report.Notifications {
		if heard[uint64(i)] {
			continue
		}
		if !report.Current {
			if g.heldBytes += len(wire.AppendNotification(nil, n)); g.heldBytes > maxHeldBytes {
				g.stats.DroppedNotifications++
				continue
			}
		}
		g.held = append(g.held, heldNotification{n, false})
	}
}

func (g *Game) holdPredicted(n payload.Notification) {
	g.held = append(g.held, heldNotification{n, true})
}

func (g *Game) dropHeld() {
	g.stats.DroppedNotifications += uint64(len(g.held))
	g.notifications = notifications{}
}

// PassNotifications delivers the held notifications if the replica shows their tick.
func (g *Game) PassNotifications() {
	if g.isCurrent {
		g.ReleaseNotifications()
	}
}

// ReleaseNotifications delivers the held notifications even if the replica does not show their tick. Before Start it
// does nothing.
func (g *Game) ReleaseNotifications() {
	if !g.isStarted {
		return
	}
	held := g.held
	g.notifications = notifications{}
	for _, n := range held {
		if g.driver != nil {
			g.notifyModules(n.Notification)
		}
		if !g.isEnded {
			g.config.OnNotification(n.Notification, n.isPredicted)
		}
	}
}
