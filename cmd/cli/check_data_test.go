package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems/outbox"
)

func purseGame(t *testing.T, script string) string {
	return testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.json": `{"name": "bank"}`, "game.lua": script})
}

// bankData returns the first version of a game, and a data folder with its save and three of its profiles.
func bankData(t *testing.T) (*tickwire.Game, string) {
	data, game := t.TempDir(), testgame.LoadDir(t, purseGame(t, `World:Component("Purse", { gold = "int" }, { profile = true })
World:OnStart(function() World:Spawn({ Purse = { gold = 3 } }) end)`))
	testkit.NoError(t, testgame.Serve(t, game, tickwire.ServerConfig{Data: data}).Stop())

	room := testkit.Must(game.NewRoom(tickwire.RoomConfig{}))
	defer room.Release()
	db := testkit.Must(accounts.Open(t.Context(), accounts.In(data)))
	for _, name := range []string{"ann", "bob", "cy"} {
		account := testkit.Must(db.Claim(t.Context(), accounts.Visitor{Identity: name}, "other", name)).Account
		holding := outbox.Holding{Account: account, Hold: name, Profile: room.World().AppendProfile(nil, 1)}
		testkit.Must(db.Deliver(t.Context(), accounts.Batch{Room: "other", Entries: []outbox.Entry{{Action: outbox.Release(holding)}}}))
	}
	testkit.NoError(t, db.Close())
	return game, data
}

func filesIn(t *testing.T, dir string) testkit.Files {
	files := testkit.Files{}
	testkit.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(testkit.Must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

func TestCheckTriesEverySaveAndProfileAndChangesNothing(t *testing.T) {
	first, data := bankData(t)
	const second = `World:Component("Purse", { cents = "int" }, { profile = true, version = 2,
  migrate = function(old) return { cents = old.gold * 100 } end })`
	good, broken := purseGame(t, second), purseGame(t, strings.Replace(second, "old.gold", "old.golf", 1))
	lossy, missing := purseGame(t, `World:Component("Purse", {}, { profile = true })`), filepath.Join(data, "missing")
	check := func(wantStatus int, args []string, want ...string) {
		t.Helper()
		var out strings.Builder
		status := Run(t.Context(), nil, append([]string{"check"}, args...), &out, &out)
		testkit.Contains(t, out.String(), want...)
		testkit.Equal(t, status, wantStatus)
	}

	before := filesIn(t, data)
	check(0, []string{good, "--data", data}, "1 save and 3 profiles")
	check(0, []string{good, "--db", accounts.In(data)}, "0 saves and 3 profiles")
	check(1, []string{broken, "--data", data}, "room main: Purse of entity 1 cannot be migrated", "3 profiles, such as", "game.lua:2", "found 2 mistakes")
	check(1, []string{lossy, "--data", data}, "Purse.gold is no longer declared, and would be lost on entity 1", "3 profiles, such as")
	check(1, []string{good, "--data", t.TempDir()}, "has no saves and no database")
	check(1, []string{good, "--data", missing}, missing)
	check(1, []string{good, "--db", missing}, "there is no database")
	check(2, []string{good, "--data", ""}, "cannot be empty")
	testkit.DeepEqual(t, filesIn(t, data), before)

	testgame.Serve(t, first, tickwire.ServerConfig{Data: data})
	check(0, []string{good, "--data", data}, "1 save and 3 profiles")
}
