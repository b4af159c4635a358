package gold

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

// allGold is GOLD in game.lua.
const allGold = 100_000_000

// Purse is the game's profile component.
type Purse struct{ Gold, Payments int32 }

// Chest is the gold that lies in a room.
type Chest struct{ Gold, Awaited int32 }

// Audit stops the bots, seats them in the named rooms, and waits until the books balance. Gold that a crash has made
// or lost stays so, and an audit therefore also covers all crashes before it.
func (e *Economy) Audit() {
	e.t.Helper()
	if e.rest != nil {
		e.rest()
		e.rest = nil
	}
	seats := make([]*client.Client, len(e.bots))
	defer func() {
		for _, c := range seats {
			if c != nil {
				c.Close()
			}
		}
	}()
	for deadline := time.Now().Add(testkit.Patience / 2); ; time.Sleep(20 * time.Millisecond) {
		err := e.seat(seats)
		if err == nil {
			err = e.checkBooks(seats)
		}
		if err == nil {
			e.audits++
			e.t.Logf("audit %d: the books balance after %d moves", e.audits, e.moves.Load())
			return
		}
		if time.Now().After(deadline) {
			e.t.Fatalf("audit %d: %v", e.audits+1, err)
		}
	}
}

// seat gives each bot a client whose replica is up to date. The joins empty the caves, since they take the accounts
// away from there.
func (e *Economy) seat(seats []*client.Client) (err error) {
	for i, b := range e.bots {
		if seats[i] != nil && seats[i].Poll() == nil {
			continue
		}
		if seats[i] != nil {
			seats[i].Close()
		}
		if seats[i], err = b.join(e.t.Context(), namedRooms[i%len(namedRooms)]); err != nil {
			return fmt.Errorf("%s cannot join: %w", b.name, err)
		}
	}
	return nil
}

func (e *Economy) checkBooks(seats []*client.Client) error {
	var inChests, inPurses, inShop int
	for _, c := range seats[:len(namedRooms)] {
		for _, chest := range ecs.NewQuery1[Chest](c.World()).All() {
			if inChests += int(chest.Gold); chest.Awaited != 0 {
				return fmt.Errorf("%s awaits %d replies", c.Room(), chest.Awaited)
			}
		}
	}
	for i, b := range e.bots {
		purse, paid := ecs.NewMap[Purse](seats[i].World()).Get(seats[i].Player()), e.shop.statement(b.name)
		if purse == nil {
			return fmt.Errorf("%s has no purse", b.name)
		}
		if int(purse.Payments) != paid.payments {
			return fmt.Errorf("%s has made %d payments, and the shop has seen %d", b.name, purse.Payments, paid.payments)
		}
		if score := scoreOf(seats[0], b.name); score != paid.offered {
			return fmt.Errorf("%s has offered the shop %d gold, and the board says %d", b.name, paid.offered, score)
		}
		inPurses, inShop = inPurses+int(purse.Gold), inShop+paid.taken
	}
	if wrong := inChests + inPurses + inShop - allGold; wrong != 0 {
		return fmt.Errorf("the gold is off by %+d: chests have %d, purses %d and the shop %d", wrong, inChests, inPurses, inShop)
	}
	return nil
}

func scoreOf(inMain *client.Client, name string) int {
	for _, board := range ecs.NewQuery1[components.Leaderboard](inMain.World()).All() {
		if i := slices.Index(board.Names, name); i >= 0 {
			return int(board.Scores[i])
		}
	}
	return 0
}
