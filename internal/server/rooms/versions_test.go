package rooms_test

// Each testdata/versionN is the data folder of `tickwire serve testdata/guild` after two runs,
// and is never written again:
//
//  1. Ann orders a sword in main and a lamp in attic, and leaves. Bob orders a rope in attic,
//     and is still there when the server stops cleanly.
//  2. Ann orders złoto in cellar. Bob orders a shield in main, and is still there at a kill -9.
//
// testdata/version3-bank is that of testdata/bank after a crash while its database was down. In the attic, Ann had
// dropped 3 gold and taken 4 into a new vault, which had not started yet.

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/signin"
)

// pins has the pin of each version's folder, from version 1 on.
var pins = []string{"hdht65u4fusj36hk2gej4ckthe", "rxitg4vtgx5dvdzypq4o72ouai", "w55pbr4afgstjetbmvy6bkaarm"}

type Bag struct{ Items []string }

func copyOfFolder(t *testing.T, version int) (data string, game *tickwire.Game) {
	data = t.TempDir()
	testkit.NoError(t, os.CopyFS(data, os.DirFS(fmt.Sprint("testdata/version", version))))
	game, err := tickwire.Load("testdata/guild")
	testkit.NoError(t, err)
	return data, game
}

func TestADataFolderOfEveryVersionOpensWhole(t *testing.T) {
	for i := range pins {
		synctest.Test(t, func(t *testing.T) {
			data, game := copyOfFolder(t, i+1)
			server := testgame.Serve(t, game, tickwire.ServerConfig{
				Data:   data,
				SignIn: func(_ context.Context, attempt signin.Attempt) (string, error) { return attempt.Token, nil },
			})
			for _, c := range [][3]string{{"main", "ann", "sword"}, {"main", "bob", "shield"}, {"attic", "ann", "lamp"}, {"attic", "bob", "rope"}, {"cellar", "ann", "złoto"}} {
				player := server.Join(c[0], client.Config{Token: c[1]})
				var items []string
				for len(items) < 2 && player.Replica().Tick() < 1200 {
					testkit.NoError(t, player.Next(t.Context()))
					items = nil
					for _, bag := range ecs.NewQuery1[Bag](player.World()).All() {
						items = append(items, bag.Items...)
					}
				}
				if player.Close(); !slices.Equal(items, []string{c[2], "late " + c[2]}) {
					t.Errorf("version %d: %s has %q in %s", i+1, c[1], items, c[0])
				}
			}
			testkit.NoError(t, server.Stop())
			text := server.Log.String()
			if strings.Count(text, "afterCrash=true") != 2 || strings.Count(text, "afterCrash=false") != 1 || strings.Contains(text, "ERROR") {
				t.Errorf("version %d: two rooms had crashed and one had stopped, but the log is:\n%s", i+1, text)
			}
		})
	}
}

func TestAFolderOfEveryVersionKeepsItsPinAndThenBelongsToItsGame(t *testing.T) {
	for i, pin := range pins {
		data, game := copyOfFolder(t, i+1)
		config := tickwire.ServerConfig{Data: data, Listen: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)}
		server := testgame.Serve(t, game, config)
		if testkit.NoError(t, server.Stop()); !strings.HasSuffix(server.URL(), "#"+pin) {
			t.Errorf("version %d has the URL %s, want the pin %s", i+1, server.URL(), pin)
		}
		game.Settings.Name = "other"
		if _, err := tickwire.NewServer(game, config); err == nil || !strings.Contains(err.Error(), `belongs to the game "guild"`) {
			t.Errorf("version %d under another name: %v", i+1, err)
		}
		sealed, err := os.ReadFile(filepath.Join(data, "room-main", "newest.save"))
		testkit.NoError(t, err)
		if body, err := saves.Unseal(sealed); err != nil || int(body[0]) != len(pins) {
			t.Errorf("today's body lacks a fixture, or cannot be read: %v", err)
		}
	}
}

func TestAFolderWithHoldsUndeliveredEntriesAndACreatedRoomOpensWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data := t.TempDir()
		testkit.NoError(t, os.CopyFS(data, os.DirFS("testdata/version3-bank")))
		b := serveBank(t, tickwire.ServerConfig{Data: data})
		time.Sleep(time.Second)
		testkit.Equal(t, b.dropped(), 3)
		testkit.Equal(t, b.Log.Count(vaultStarted), 1)
		ann := b.enter("attic", "ann")
		testkit.DeepEqual(t, []any{ann.gold(), ann.chest()}, []any{3, Chest{Gold: 3}})
	})
}
