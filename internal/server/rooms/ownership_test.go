package rooms_test

import (
	"path/filepath"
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

func TestADatabaseServesOneGameWithOneSetOfSaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		database, game := accounts.In(t.TempDir()), testgame.LoadDir(t, "testdata/bank")
		b := serveBank(t, tickwire.ServerConfig{Data: t.TempDir(), Database: database})
		b.enter("attic", "ann").do("drop", ecs.Fields{"gold": 3})
		for _, data := range []string{t.TempDir(), b.crashImage(), ""} {
			other := testgame.Server{T: t, Config: tickwire.ServerConfig{Data: data, Database: database}}
			testkit.ErrorContains(t, other.Start(game), "belongs to another server", testkit.Must(filepath.EvalSymlinks(b.Config.Data)), "--adopt-db")
		}
		testkit.NoError(t, b.Stop())

		game.Settings.Name, b.Config.RenamedFrom = "treasury", "bank"
		testkit.NoError(t, b.Start(game))
		testkit.Equal(t, b.enter("main", "ann").gold(), 7)
	})
}

func TestADataFolderStaysWithItsDatabase(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		game, other := testgame.LoadDir(t, "testdata/bank"), accounts.In(t.TempDir())
		restart := func(database string, adopt bool) error {
			testkit.NoError(t, b.Stop())
			b.Config.Database, b.Config.AdoptDatabase = database, adopt
			return b.Start(game)
		}
		testkit.NoError(t, restart(accounts.In(b.Config.Data), false))
		testkit.ErrorContains(t, restart(other, false), "leave out --db")
		testkit.NoError(t, restart(other, true))
		testkit.NoError(t, restart(other, false))

		testkit.ErrorContains(t, restart("", false), other, "pass it as --db")
		_, err := game.CheckData(t.Context(), b.Config.Data, "")
		testkit.ErrorIs(t, err, accounts.ErrElsewhere)
		testkit.NoError(t, restart("", true))
		testkit.NoError(t, restart("", false))
	})
}

func TestAServerThatAdoptsADatabaseGetsItsProfilesAndShutsTheFormerOwnerOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		database := accounts.In(t.TempDir())
		former := serveBank(t, tickwire.ServerConfig{Data: t.TempDir(), Database: database})
		former.enter("attic", "ann").do("drop", ecs.Fields{"gold": 3})
		time.Sleep(time.Second)

		next := serveBank(t, tickwire.ServerConfig{Database: database, AdoptDatabase: true})
		time.Sleep(time.Second)
		_, err := former.tryEnter("main", "bob")
		wantCode(t, err, client.CodeBusy, "try again")
		testkit.Contains(t, former.Log.String(), "belongs to another server")
		testkit.Equal(t, next.enter("main", "ann").gold(), 7)

		testkit.NoError(t, next.Stop())
		next.Config.AdoptDatabase = false
		testkit.ErrorContains(t, next.Start(testgame.Lua(t, "")), `the game "bank" with its rooms in memory`)
	})
}
