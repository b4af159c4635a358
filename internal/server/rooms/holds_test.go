package rooms_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestASecondJoinTakesTheAccountOver(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		first := b.enter("main", "ann")
		first.do("drop", ecs.Fields{"gold": 1})
		second := b.enter("main", "ann")
		wantCode(t, first.end(), client.CodeReplaced, "somewhere else")
		testkit.Equal(t, second.Player(), first.Player())

		second.do("drop", ecs.Fields{"gold": 2})
		testkit.Equal(t, b.enter("attic", "ann").gold(), 7)
		testkit.ErrorContains(t, second.end(), "somewhere else")
	})
}

func TestOneAccountThatJoinsManyRoomsAtOnceEndsInOne(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		var joining sync.WaitGroup
		for _, room := range []string{"main", "main", "attic", "attic", "cellar", "*"} {
			joining.Go(func() {
				if g, err := b.tryEnter(room, "ann"); err == nil {
					_ = g.Send("drop", ecs.Fields{"gold": 1}, nil) // The client may have been replaced already.
				}
			})
		}
		joining.Wait()
		time.Sleep(time.Second)
		seats := 0
		for _, room := range b.Rooms() {
			seats += room.Players
		}
		testkit.Equal(t, seats, 1)
		b.audit("main", "attic", "cellar")
	})
}

// audit checks that Ann's gold and the gold in the chests add up, and that the board has counted each coin once.
func (b *bank) audit(rooms ...string) (inChests int) {
	b.t.Helper()
	var ann *guest
	for _, room := range rooms {
		ann = b.enter(room, "ann")
		inChests += int(ann.chest().Gold)
	}
	if ann.gold()+inChests != 10 || b.dropped() != inChests {
		b.t.Fatalf("Ann has %d gold, the chests have %d, and the board has counted %d", ann.gold(), inChests, b.dropped())
	}
	return inChests
}

func TestACrashAtAnyTickNeitherMakesNorLosesGold(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		played := make(chan struct{})
		go func() {
			defer close(played)
			ann := b.enter("main", "ann")
			ann.do("drop", ecs.Fields{"gold": 3})
			ann.travel("go", ecs.Fields{"room": "attic"})
			ann.do("drop", ecs.Fields{"gold": 2})
			b.enter("main", "ann")
		}()
		var images []string
		for isOver := false; !isOver; time.Sleep(time.Second / 30) {
			select {
			case <-played:
				isOver = true
			default:
			}
			images = append(images, b.crashImage())
		}
		testkit.NoError(t, b.Stop())
		outcomes := map[int]bool{}
		for _, image := range images {
			restarted := serveBank(t, tickwire.ServerConfig{Data: image})
			outcomes[restarted.audit("attic", "main")] = true
			testkit.NoError(t, restarted.Stop())
		}
		testkit.DeepEqual(t, outcomes, map[int]bool{0: true, 3: true, 5: true})
	})
}

func TestNothingLeavesARoomThatCannotBeSaved(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		time.Sleep(time.Second)
		synctest.Wait()
		obstacle := filepath.Join(b.Config.Data, "room-main", "draft.tmp")
		testkit.NoError(t, os.MkdirAll(filepath.Join(obstacle, "full"), 0o700))
		ann.do("drop", ecs.Fields{"gold": 3})
		_, err := b.tryEnter("attic", "ann")
		wantCode(t, err, client.CodeBusy, "another room still has your profile")
		testkit.Equal(t, b.dropped(), 0)

		testkit.NoError(t, os.RemoveAll(obstacle))
		testkit.Equal(t, b.audit("attic", "main"), 3)
	})
}

func TestWhileTheDatabaseIsDownRoomsPlayOnAndWritesWait(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann, bob := b.enter("attic", "ann"), b.enter("attic", "bob")
		b.breakDatabase()
		ann.do("drop", ecs.Fields{"gold": 3})
		ann.Close()
		_, err := b.tryEnter("main", "cy")
		wantCode(t, err, client.CodeBusy, "try again")

		testkit.NoError(t, b.Stop())
		testkit.NoError(t, b.Start(testgame.LoadDir(t, "testdata/bank")))
		bob.playUntil(func() bool { return bob.Stats().Reconnects > 0 })
		bob.do("drop", ecs.Fields{"gold": 1})
		bob.Close()
		time.Sleep(2 * emptyTimeout)
		if !b.runs("attic") || b.dropped() != 0 {
			t.Fatal("the empty room has to run on until it has delivered")
		}
		// Each player has left a score and a profile.
		testkit.Contains(t, b.metrics(), "\ntickwire_database_down 1\n", "\ntickwire_outbox_entries 4\n")

		b.repairDatabase()
		testkit.Await(t, "the room stops", func() bool { return !b.runs("attic") })
		testkit.Equal(t, b.dropped(), 4)
		time.Sleep(3 * time.Second)
		testkit.Equal(t, b.enter("main", "ann").gold(), 7)
		testkit.Contains(t, b.Log.String(), "the database is down", "the database is up again")
		testkit.Contains(t, b.metrics(), "\ntickwire_database_down 0\n", "\ntickwire_outbox_entries 0\n")
	})
}

func TestARoomWithUndeliveredEntriesIsWokenAfterACrash(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("attic", "ann")
		b.breakDatabase()
		ann.do("drop", ecs.Fields{"gold": 3})
		testkit.NoError(t, ann.Send("close", nil, nil))
		wantCode(t, ann.end(), client.CodeShutdown, "closing time")
		time.Sleep(time.Second)

		b = b.crash()
		b.repairDatabase()
		testkit.Await(t, "the closed room's save is deleted", func() bool { return !b.hasSave("attic") })
		testkit.Equal(t, b.dropped(), 3)
		testkit.Equal(t, b.enter("main", "ann").gold(), 7)
	})
}

func TestARefusedJoinLeavesTheAccountFree(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		ann.do("drop", ecs.Fields{"gold": 3})
		move := ann.travel("go", ecs.Fields{"room": "forbidden"})
		testkit.Equal(t, move, client.Move{From: "main", To: "main", TurnedAway: "keep out"})
		testkit.Equal(t, ann.gold(), 7)
		time.Sleep(emptyTimeout / 2)
		testkit.Equal(t, b.hasSave("forbidden"), false)
	})
}

func TestAPlayerWhoseHoldHasEndedBehindTheRoomsBackIsRemoved(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		b.sql(`DELETE FROM holds`)
		testkit.NoError(t, ann.Send("drop", ecs.Fields{"gold": 3}, nil))
		testkit.ErrorContains(t, ann.end(), "somewhere else")
	})
}

func TestAPlayerWhoseAccountIsDeletedIsToldSo(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		ann.do("drop", ecs.Fields{"gold": 3})
		b.operate(func(ctx context.Context, db *accounts.DB) error {
			return db.Delete(ctx, accounts.Account{ID: accounts.ID("", secretOf("ann"))})
		})
		testkit.ErrorContains(t, ann.end(), "your account has been deleted")
		testkit.Equal(t, b.enter("main", "ann").gold(), 10)
	})
}

func TestABanHoldsInEveryRoomUntilItEnds(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann, bob := b.enter("main", "ann"), b.enter("attic", "bob")
		testkit.NoError(t, ann.Send("cheat", nil, nil))
		testkit.ErrorContains(t, ann.end(), "cheating")
		_, err := b.tryEnter("attic", "ann")
		wantCode(t, err, client.CodeRefused, "you are banned until 2000-01-01 00:00:03 UTC: cheating")

		account := accounts.ID("", secretOf("bob"))
		b.operate(func(ctx context.Context, db *accounts.DB) error {
			return db.Ban(ctx, accounts.Ban{Account: account, Reason: "spam"})
		})
		testkit.ErrorContains(t, bob.end(), "you are banned: spam")
		b.operate(func(ctx context.Context, db *accounts.DB) error { return db.Unban(ctx, account) })
		b.enter("attic", "bob")

		time.Sleep(3 * time.Second)
		b.enter("attic", "ann")
	})
}

func TestAGameWithoutProfilesOpensItsDatabaseAtTheFirstUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		game := testgame.Lua(t, `
			Commands:Define("cheat", { from = "player", run = function(_, player) Players:Ban(player, "cheating") end })`)
		b := &bank{testgame.Serve(t, game, tickwire.ServerConfig{DefaultData: func() (string, error) { return folder, nil }}), t}
		inMain, inAttic := b.enter("main", "ann"), b.enter("attic", "ann")
		time.Sleep(time.Second)
		testkit.Equal(t, len(testkit.Must(os.ReadDir(folder))), 0)

		testkit.NoError(t, inMain.Send("cheat", nil, nil))
		testkit.ErrorContains(t, inAttic.end(), "cheating")
		_, err := b.tryEnter("cellar", "ann")
		wantCode(t, err, client.CodeRefused, "cheating")
		testkit.Equal(t, accounts.Exists(accounts.In(folder)), true)
	})
}

func TestAServerWhoseRoomsDoNotLastDeliversTheirProfilesAtItsStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := tickwire.ServerConfig{Database: accounts.In(t.TempDir())}
		b := serveBank(t, config)
		b.enter("attic", "ann").do("drop", ecs.Fields{"gold": 3})
		testkit.NoError(t, b.Stop())
		testkit.Equal(t, serveBank(t, config).enter("main", "ann").gold(), 7)
	})
}

func TestASeatedPlayerKeepsAComponentThatBecomesPartOfTheProfile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before := testgame.Load(t, testkit.Files{"game.json": `{ "name": "bank" }`, "game.lua": `
			World:Component("Purse", { gold = "int" })
			Players:OnJoin(function(player) player:Add("Purse", { gold = 42 }) end)`})
		b := &bank{testgame.Serve(t, before, tickwire.ServerConfig{Data: t.TempDir()}), t}
		ann := b.enter("main", "ann")
		testkit.NoError(t, b.Stop())
		testkit.NoError(t, b.Start(testgame.LoadDir(t, "testdata/bank")))
		ann.playUntil(func() bool { return ann.Stats().Reconnects > 0 })
		testkit.Equal(t, b.enter("attic", "ann").gold(), 42)
	})
}

func TestAProfileLosesDataOnlyIfThatIsAllowedAndThenStaysInACopy(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		ann.do("drop", ecs.Fields{"gold": 3})
		ann.Close()
		time.Sleep(time.Second)
		testkit.NoError(t, b.Stop())
		testkit.NoError(t, os.RemoveAll(filepath.Join(b.Config.Data, "room-main")))

		changed := testgame.Lua(t, `World:Component("Purse", { silver = "int" }, { profile = true })`)
		changed.Settings.Name = "bank"
		testkit.NoError(t, b.Start(changed))
		_, err := b.tryEnter("main", "ann")
		wantCode(t, err, client.CodeRefused, "profile")
		testkit.NoError(t, b.Stop())

		b.Config.AllowDataLoss = true
		testkit.NoError(t, b.Start(changed))
		b.enter("main", "ann")
		testkit.NoError(t, b.Stop())
		testkit.NoError(t, os.RemoveAll(filepath.Join(b.Config.Data, "room-main")))
		b.sql(`DELETE FROM holds; UPDATE accounts SET profile = (SELECT profile FROM profile_copies)`)
		testkit.NoError(t, b.Start(testgame.LoadDir(t, "testdata/bank")))
		testkit.Equal(t, b.enter("main", "ann").gold(), 7)
	})
}
