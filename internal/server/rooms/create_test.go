package rooms_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const (
	vaultStarted = "a vault has started"
	// awaitsInvited is how long a created room waits for its players before it starts without them.
	awaitsInvited = 5 * time.Second
)

func (b *bank) savedVaults() int {
	return len(testkit.Must(filepath.Glob(filepath.Join(b.Config.Data, "room-vault*"))))
}

func TestACreatedRoomIsPrivateAndGoneOnceItHasClosed(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("main", "ann")
		vault := ann.travel("delve", ecs.Fields{"gold": 4}).To
		testkit.DeepEqual(t, []any{ann.Kind(), ann.gold(), ann.chest()}, []any{"vault", 6, Chest{Gold: 4}})
		_, err := b.tryEnter(vault, "bob")
		wantCode(t, err, client.CodeRefused, "takes no new players")

		testkit.Equal(t, ann.travel("loot", nil), client.Move{From: vault, To: "main"})
		testkit.Equal(t, ann.gold(), 10)
		testkit.Await(t, "the vault's save is deleted", func() bool { return b.savedVaults() == 0 })
		_, err = b.tryEnter(vault, "bob")
		wantCode(t, err, client.CodeRefused, "there is no such room")
	})
}

func TestACreatedRoomThatNobodyEntersStartsAndClosesByItself(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		b.enter("main", "ann").do("build", nil)
		testkit.Await(t, "the vault starts", func() bool { return b.Log.Has(vaultStarted) })
		time.Sleep(time.Second)
		b = b.crash()
		testkit.Equal(t, b.savedVaults(), 1)
		time.Sleep(2 * emptyTimeout)
		testkit.Equal(t, b.savedVaults(), 0)
	})
}

func TestACrashOfItsCreatorDoesNotBringAClosedRoomBack(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		ann := b.enter("attic", "ann")
		ann.travel("delve", ecs.Fields{"gold": 4})
		// From here on, the attic's stored save stays the one that creates the vault.
		obstacle := filepath.Join("room-attic", "draft.tmp")
		testkit.NoError(t, os.MkdirAll(filepath.Join(b.Config.Data, obstacle, "full"), 0o700))
		ann.travel("loot", nil)
		time.Sleep(2 * time.Second)
		testkit.Equal(t, b.savedVaults(), 1)

		image := b.crashImage()
		testkit.NoError(t, os.RemoveAll(filepath.Join(image, obstacle)))
		testkit.NoError(t, os.RemoveAll(filepath.Join(b.Config.Data, obstacle)))
		b = serveBank(t, tickwire.ServerConfig{Data: image})
		time.Sleep(awaitsInvited + time.Second)
		testkit.Equal(t, b.savedVaults(), 0)
		testkit.Equal(t, b.Log.Count(vaultStarted), 0)
	})
}

func TestAClientFollowsItsMoveOutOfARoomThatHasClosedDuringACrash(t *testing.T) {
	for _, delay := range []time.Duration{0, 3 * time.Second} { // The client comes while the room closes, or after that.
		withBank(t, func(t *testing.T, b *bank) {
			ann := b.enter("attic", "ann")
			ann.do("drop", ecs.Fields{"gold": 3})
			b.breakDatabase()
			testkit.NoError(t, ann.Send("loot", nil, nil))
			time.Sleep(time.Second)
			testkit.NoError(t, b.Stop())
			if delay > 0 {
				b.repairDatabase()
			} else {
				time.AfterFunc(2*time.Second, b.repairDatabase)
			}
			testkit.NoError(t, b.Start(testgame.LoadDir(t, "testdata/bank")))
			time.Sleep(delay)
			ann.playUntil(func() bool { return len(ann.moves) > 0 })
			testkit.DeepEqual(t, []any{ann.moves[0], ann.gold()}, []any{client.Move{From: "attic", To: "main"}, 10})
		})
	}
}

func TestAServerReportsAKindThatWouldNotStart(t *testing.T) {
	game := testgame.Load(t, testkit.Files{"game.lua": "", "rooms/good.lua": "", "rooms/broken.lua": `World:Componnt("Bat", {})`})
	log := &testgame.Serve(t, game, tickwire.ServerConfig{}).Log
	testkit.Equal(t, log.Count("a kind of room would not start"), 1)
	testkit.Contains(t, log.String(), "rooms/broken.lua:1")
}

func TestAServerThatSavesNothingCreatesRoomsAndMovesPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, `
			Commands:Define("out", { from = "player", run = function(_, player) Rooms:Create("main", { players = { player } }) end })
			Commands:Define("back", { from = "player", run = function(_, player) Players:Move(player, "main") Room:Close("over") end })`)
		b := &bank{testgame.Serve(t, game, tickwire.ServerConfig{MaxRooms: 2}), t}
		ann, bob := b.enter("main", "ann"), b.enter("main", "bob")
		created := ann.travel("out", nil).To
		if move := bob.travel("out", nil); move.To != "main" || move.TurnedAway == "" {
			t.Errorf("past the limit on rooms, Bob's move is %+v", move)
		}
		testkit.Equal(t, ann.travel("back", nil), client.Move{From: created, To: "main"})
		testkit.Await(t, "the room has closed", func() bool { return !b.runs(created) })
		testkit.Equal(t, b.Log.Has("accounts are stored"), false)
	})
}

func TestRoomsThatHaveUsedAllOfThisReplayWithoutAServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		b := serveBank(t, tickwire.ServerConfig{Record: folder})
		ann, bob := b.enter("main", "ann"), b.enter("main", "bob")
		ann.do("drop", ecs.Fields{"gold": 3})
		ann.do("show", nil)
		ann.do("pay", nil) // The server knows no such service, so the answer has the status 0.
		ann.playUntil(func() (isShown bool) {
			for _, board := range ecs.NewQuery1[components.Leaderboard](ann.World()).All() {
				isShown = len(board.Names) == 1
			}
			return isShown && ann.chest().Status == 1
		})
		ann.travel("delve", ecs.Fields{"gold": 4})
		ann.travel("loot", nil)
		b.enter("attic", "ann")
		testkit.NoError(t, bob.Send("cheat", nil, nil))
		testkit.ErrorContains(t, bob.end(), "cheating")
		testkit.NoError(t, b.Stop())

		files := testkit.Must(filepath.Glob(filepath.Join(folder, "*.replay")))
		testkit.Equal(t, len(files), 3)
		for _, path := range files {
			file := testkit.Must(os.Open(path))
			replay := testkit.Must(recording.Open(file))
			h := replay.Header
			room := testkit.Must(testgame.LoadDir(t, "testdata/bank").NewRoom(tickwire.RoomConfig{
				Name: h.Room, Seed: h.Seed, Kind: h.Kind, Options: h.Options, Created: h.Created, Nonce: h.Nonce, Print: func(string) {},
			}))
			err := replay.Begin(room)
			for err == nil {
				err = replay.Step()
			}
			room.Release()
			testkit.ErrorIs(t, err, io.EOF)
			testkit.NoError(t, file.Close())
		}
	})
}
