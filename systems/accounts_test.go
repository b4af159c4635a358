package systems_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

func TestAProfileIsOnThePlayerFromBeforeOnJoinUntilAfterOnLeave(t *testing.T) {
	g := newTown(t, systems.Config{})
	g.OnJoin(func(player ecs.Entity, _ any) error { return g.note(g.Account(player), g.wallets.Get(player).Gold) })
	g.start()
	ann := g.Admit(g.claimed("ann", "h1", 40))
	g.Admit(systems.Applicant{Account: "new", Hold: "h2"})
	g.noted("ann 40", "new 5")

	held := g.Outbox().Batch().Holdings
	g.wallets.Get(ann).Gold = 50
	alike(t, []string{held[0].Hold, goldIn(held[0].Profile), held[1].Hold, goldIn(held[1].Profile)}, []string{"h1", "40", "h2", "5"})

	g = g.restarted(t)
	g.Leave(ann)
	g.delivers("release ann h1 51")
	testkit.Equal(t, len(g.Outbox().Batch().Holdings), 1)
}

func TestEveryRefusedJoinEndsItsHoldOnce(t *testing.T) {
	g := newTown(t, systems.Config{})
	g.OnJoin(func(player ecs.Entity, _ any) error {
		g.wallets.Get(player).Gold -= 10 // The fee stays in the world, so it must not come back.
		return systems.Refusal("no")
	})
	g.start()
	g.refuses(g.claimed("ann", "h1", 40), "no")
	g.refuses(g.claimed("ann", "h1", 40), systems.ErrHoldEnded)
	g.SetOpen(false)
	g.refuses(g.claimed("bob", "h2", 40), systems.ErrRoomNotOpen)
	g.delivers("release ann h1 30", "release bob h2 unchanged")
}

func TestAProfileThatDoesNotFitIsLeftAsItIs(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	schema := testkit.Must(ecs.NewSchema("Pets", ecs.Field{Name: "count", Kind: ecs.Int}))
	pets := testkit.Must(w.Define(testkit.Must(schema.WithOptions(ecs.ComponentOptions{Profile: true}))))
	lossy := w.AppendProfile(nil, testkit.Must(w.Spawn(nil, testkit.Must(pets.Patch(ecs.Fields{"count": 3})))))
	for cause, profile := range map[error][]byte{systems.ErrWouldLose: lossy, ecs.ErrBadProfile: lossy[:5]} {
		g := startedTown(t, systems.Config{})
		g.refuses(systems.Applicant{Account: "ann", Hold: "h1", Profile: profile}, "your profile cannot be used in this version of the game")
		testkit.ErrorIs(t, g.Tick(), cause, "account ann")
		g.delivers("release ann h1 unchanged")
	}
	g := startedTown(t, systems.Config{AllowProfileLoss: true})
	g.Admit(systems.Applicant{Account: "ann", Hold: "h1", Profile: lossy})
	testkit.Contains(t, g.Log.String(), "is dropped", "Pets")
}

func TestASecondJoinTakesOverTheSeatAndItsProfile(t *testing.T) {
	g := startedTown(t, systems.Config{MaxPlayers: 1})
	ann := g.Admit(g.claimed("ann", "h1", 40))
	g.wallets.Get(ann).Gold = 7
	takeover := systems.Applicant{Account: "ann", Identity: "ann@example.com", Takeover: true}
	testkit.Equal(t, g.Admit(takeover), ann)
	testkit.Equal(t, g.Admit(g.claimed("ann", "h1", 40)), ann)
	testkit.Equal(t, g.Builtins().Player.Get(ann).Identity, "ann@example.com")
	g.Leave(ann)
	g.refuses(takeover, systems.ErrHoldEnded)
	g.delivers("release ann h1 8")
}

func TestAKeptPlayerHasNoProfileWhileAwayAndAFreshOneOnReturning(t *testing.T) {
	g := newTown(t, systems.Config{KeepPlayers: true})
	g.OnReconnect(func(player ecs.Entity) error {
		if g.wallets.Get(player).Gold < 0 {
			return systems.Refusal("in debt")
		}
		return g.note(g.wallets.Get(player).Gold, g.Moved(player))
	})
	g.start()
	signedIn := func(hold string, gold int32) systems.Applicant {
		a := g.claimed("ann", hold, gold)
		a.Identity, a.Moved = "ann", &outbox.Moved{From: "cave"}
		return a
	}
	ann := g.Admit(signedIn("h1", 40))
	g.Leave(ann)
	testkit.ErrorContains(t, g.Reconnect(ann), "not in the room")
	g.refuses(signedIn("h2", -1), "in debt")
	testkit.Equal(t, g.wallets.Has(ann), false)
	testkit.Equal(t, g.Admit(signedIn("h3", 90)), ann)
	g.noted("90 &{cave <nil>}")

	testkit.NoError(t, g.Kick(ann, "out"))
	g.Step(1)
	testkit.Equal(t, g.Admit(signedIn("h4", 20)), ann) // OnJoin is asked about a stand-in, which holds nothing.
	g.delivers("release ann h1 41", "release ann h2 -1", "release ann h3 91")
	testkit.Equal(t, goldIn(g.Outbox().Batch().Holdings[0].Profile), "20")
}

func TestEvictEndsExactlyTheHoldThatItNames(t *testing.T) {
	g := startedTown(t, systems.Config{})
	g.Admit(g.claimed("ann", "h1", 40))
	g.Admit(g.claimed("bob", "h2", 10))
	for range 2 {
		g.Outbox().Evict("ann", "older", "elsewhere")
		g.Outbox().Evict("nobody", "", "banned")
	}
	alike(t, fmt.Sprint(g.Outbox().HoldOf("ann")), fmt.Sprint("h1", true))
	g.Outbox().Evict("ann", "h1", "elsewhere")
	g.Outbox().Evict("bob", "", "banned")
	g.Step(1)
	alike(t, []string{g.departures[0].Reason, g.departures[1].Reason}, []string{"elsewhere", "banned"})
	g.delivers("release ann older unchanged", "release ann h1 41", "release bob h2 11")
}

func TestClosingReleasesEveryoneAndIsSaved(t *testing.T) {
	for _, ticks := range []int{0, 1} {
		g := startedTown(t, systems.Config{})
		g.Admit(g.claimed("ann", "h1", 40))
		g.Close("the end")
		g.Step(ticks)
		g = g.restarted(t)
		alike(t, fmt.Sprint(g.Closed()), fmt.Sprint("the end", true))
		testkit.Equal(t, len(g.Outbox().Batch().Holdings), 0)
		g.delivers("release ann h1 40")
	}
}

func TestPlayersOfAnEarlierGameGainItsProfileAndKeepItWhenTheyAreClaimed(t *testing.T) {
	earlier := newGame(t, systems.Config{})
	earlier.start()
	ann, guest := earlier.join("ann"), earlier.join("")
	g := newTown(t, systems.Config{})
	testkit.NoError(t, systems.Restore(g.Room.Room, earlier.AppendState(nil), false))
	testkit.Equal(t, g.Account(ann), outbox.AccountID("ann", ""))
	testkit.Equal(t, g.Account(guest), earlier.Account(guest))
	g.wallets.Get(guest).Gold += 10
	testkit.Equal(t, g.Admit(systems.Applicant{Account: g.Account(guest), Hold: "h1"}), guest)
	alike(t, []bool{g.Outbox().NeedsClaim(ann), g.Outbox().NeedsClaim(guest)}, []bool{true, false})
	testkit.Equal(t, goldIn(g.Outbox().Batch().Holdings[0].Profile), "15")
}

func TestABanKicksAndEndsByTheRoomsClock(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob := g.Admit(g.claimed("ann", "h1", 1)), g.Admit(g.claimed("bob", "h2", 1))
	until := int64(g.Now().Unix+60) * 1000
	testkit.NoError(t, g.Ban(ann, "spam", 60))
	testkit.NoError(t, g.Ban(bob, "cheat", systems.Forever))
	g.Step(1)
	testkit.Equal(t, g.departures[0].Reason, "spam")
	g.delivers(fmt.Sprint("outbox.Ban{ann ann spam ", until, "}"), "outbox.Ban{bob bob cheat 0}", "release ann h1 2", "release bob h2 2")
}

// BenchmarkProfiles has 1,000 players whose profiles change in every tick. Only a tick that is saved copies them.
func BenchmarkProfiles(b *testing.B) {
	room := systems.NewRoom(systems.Config{Nonce: outbox.Nonce{1}})
	wallets := ecs.NewMap[Wallet](room.World())
	var players []ecs.Entity
	testkit.NoError(b, room.AddSystem(systems.Func("earn", func(*systems.Tick) error {
		for _, player := range players {
			wallets.Get(player).Gold++
		}
		return nil
	})))
	testkit.NoError(b, room.Start())
	for i := range 1000 {
		player := testkit.Must(room.Join(systems.Applicant{Account: fmt.Sprint("account", i), Hold: fmt.Sprint("hold", i)}))
		wallets.Get(player).Items = []string{"sword", "shield", "potion", "potion", "rope", "lantern", "map", "key"}
		players = append(players, player)
	}
	b.Run("tick", func(b *testing.B) {
		for b.Loop() {
			testkit.NoError(b, room.Tick())
		}
	})
	b.Run("tick and batch", func(b *testing.B) {
		for b.Loop() {
			testkit.NoError(b, room.Tick())
			testkit.Equal(b, len(room.Outbox().Batch().Holdings), len(players))
		}
	})
}
