package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Wallet is a profile component.
type Wallet struct {
	Gold  int32 `net:"default=5"`
	Items []string
}

func (Wallet) ComponentOptions() ecs.ComponentOptions { return ecs.ComponentOptions{Profile: true} }

// receipt has the parameters of the reply "paid".
type receipt struct {
	Player ecs.Entity
	Item   string
	Price  int32  `check:"min=1"`
	Note   string `net:"default=none"`
	Status int32
}

// A town is a game with profiles, whose room has a server.
type town struct {
	*game
	wallets ecs.Map[Wallet]
}

// newTown returns a room that has not started. Each OnLeave puts a gold piece into the wallet.
func newTown(t *testing.T, config systems.Config) *town {
	if config.Kinds = []string{"cave"}; config.Nonce == (outbox.Nonce{}) {
		config.Nonce = outbox.Nonce{1}
	}
	g := &town{game: newGame(t, config)}
	g.wallets = ecs.NewMap[Wallet](g.World())
	g.OnLeave(func(player ecs.Entity) error {
		g.wallets.Get(player).Gold++
		return nil
	})
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "paid"}, func(r *receipt, _ ecs.Entity) error {
		return g.note(r.Player != ecs.None, r.Item, r.Price, r.Note, r.Status)
	}))
	return g
}

func startedTown(t *testing.T, config systems.Config) *town {
	g := newTown(t, config)
	g.start()
	return g
}

// restarted returns the room's next run.
func (g *town) restarted(t *testing.T) *town {
	next := newTown(t, systems.Config{Nonce: outbox.Nonce{2}, KeepPlayers: g.Config().KeepPlayers})
	testkit.NoError(t, systems.Restore(next.Room.Room, g.AppendState(nil), false))
	return next
}

// claimed returns an applicant whose account has been claimed for the room.
func (g *town) claimed(name, hold string, gold int32) systems.Applicant {
	w := ecs.NewWorld(ecs.Config{})
	profile := w.AppendProfile(nil, testkit.Must(w.Spawn(nil, Wallet{Gold: gold})))
	return systems.Applicant{Name: name, Account: name, Hold: hold, Profile: profile}
}

// goldIn returns the gold of a profile as text.
func goldIn(profile []byte) string {
	if len(profile) == 0 {
		return "unchanged"
	}
	_, rest, _ := strings.Cut(string(testkit.Must(ecs.ProfileJSON(profile))), `"gold":`)
	gold, _, _ := strings.Cut(rest, ",")
	return gold
}

// delivers checks the outbox's entries, and marks them as done.
func (g *town) delivers(want ...string) {
	g.T.Helper()
	var got []string
	for _, e := range g.Outbox().Entries() {
		switch a := e.Action.(type) {
		case outbox.Release:
			got = append(got, fmt.Sprint("release ", a.Account, " ", a.Hold, " ", goldIn(a.Profile)))
		case outbox.Move:
			got = append(got, fmt.Sprint("move ", a.Account, " ", a.To, " ", a.Data, " ", a.Invited))
		default:
			got = append(got, fmt.Sprintf("%T%v", a, a))
		}
		g.Outbox().Done(e.Key)
	}
	testkit.DeepEqual(g.T, got, want)
	testkit.Equal(g.T, g.Outbox().Len(), 0)
}
