package boards

import (
	"time"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/systems/outbox"
)

const lookEvery = 200 * time.Millisecond

// Room is the part of a room's outbox that deals with Leaderboard objects.
type Room interface {
	Boards() []outbox.Board
	SetStandings(board string, standings outbox.Standings)
}

// A View brings the standings to one room. It belongs to that room's goroutine.
type View struct {
	refresher *Refresher
	dueAt     time.Time
}

// NewView returns the view for a room.
func (r *Refresher) NewView() *View { return &View{refresher: r} }

// Update gives the room the latest standings of the boards that it shows. Call it after every tick. It looks only a
// few times a second, and never waits for the database.
func (v *View) Update(room Room, now time.Time) {
	if now.Before(v.dueAt) {
		return
	}
	v.dueAt = now.Add(lookEvery)
	for _, wanted := range room.Boards() {
		limit := wanted.Size
		if len(wanted.Accounts) > 0 {
			limit = accounts.MaxRank
		}
		if latest := v.refresher.ask(wanted.Name, limit); latest != nil {
			room.SetStandings(wanted.Name, latest.standings(wanted))
		}
	}
}
