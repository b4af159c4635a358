//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// namedGameFolder holds the counting game, with these keys in its game.json.
func namedGameFolder(t *testing.T, keys string) string {
	dir := gameFolder(t, countingGame)
	testkit.Must(0, os.WriteFile(filepath.Join(dir, "game.json"), []byte("{"+keys+"}"), 0o666))
	return dir
}

func TestAGameThatKeepsPlayersIsSavedByDefault(t *testing.T) {
	t.Chdir(t.TempDir())
	game := namedGameFolder(t, `"name": "farm", "keepPlayers": true`)
	for _, args := range [][]string{{game, "--watch"}, {game, "--data", "none"}, {namedGameFolder(t, "")}} {
		server, url := startServer(t, args...)
		add(t, url, "1", 1)
		if server.stop(); len(testkit.Must(os.ReadDir("."))) > 0 {
			t.Fatalf("serve %q has written to the working folder", args)
		}
	}
	for _, sum := range []float64{1, 2} {
		server, url := startServer(t, game, "--data-quota", "5")
		server.await(server.stderr, "/tickwire-data/farm")
		add(t, url, "1", sum)
		server.stop()
	}

	namesake := namedGameFolder(t, `"name": "farm", "keepPlayers": true`)
	start(t, "serve", namesake, "--listen", "127.0.0.1:0").finish(1, "which has the same name")
	testkit.Must(0, os.RemoveAll(game)) // so the game has only moved
	server, moved := startServer(t, namesake)
	add(t, moved, "0", 2)
	server.stop()

	renamed := namedGameFolder(t, `"name": "ranch", "keepPlayers": true`)
	start(t, "serve", renamed, "--listen", "127.0.0.1:0", "--renamed-from", "farm").finish(1, "move that folder to tickwire-data/ranch")
	testkit.Must(0, os.Rename("tickwire-data/farm", "tickwire-data/ranch"))
	start(t, "serve", renamed, "--listen", "127.0.0.1:0").finish(1, `--renamed-from "farm"`)
	_, url := startServer(t, renamed, "--renamed-from", "farm")
	add(t, url, "1", 3)
}

func TestAGamesNameMakesOneFolderOfItsOwn(t *testing.T) {
	for _, plain := range []string{"farm", "My Game 2.0", "złoto_ж"} {
		if got := folderName(plain); got != plain {
			t.Errorf("%q has the folder %q", plain, got)
		}
	}
	taken := map[string]bool{}
	long := strings.Repeat("𐐀", 300)
	for _, game := range []string{"", ".", "..", "../x", "/x", `..\x`, "a/b", "a-b", "a:b", "a\x00b", "a\nb", "\xff", "-rf", ".gitignore", "x.", "x ", long, long + "2"} {
		name := folderName(game)
		if taken[name] || !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\:\x00\n") || strings.ContainsAny(name[:1], ".-") || len(name) > 255 {
			t.Errorf("%q has the folder %q", game, name)
		}
		taken[name] = true
	}
}

func TestAClientReportsTheCommandThatAKillHasUndone(t *testing.T) {
	game, data := gameFolder(t, countingGame+`
Events:OnChanged("Count", function() Players:Notify("counted") end)`), t.TempDir()
	server, url := startServer(t, game, "--data", data)
	add(t, url, "3", 3)
	server.stop()

	// A draft that cannot be written keeps the disk from catching up before the kill.
	obstacle := filepath.Join(data, "room-main", "draft.tmp")
	testkit.Must(0, os.MkdirAll(filepath.Join(obstacle, "in-the-way"), 0o700))
	server, url = startServer(t, game, "--data", data)
	player := start(t, "client", url, "--send", `add {"n": 40}`)
	player.await(player.stderr, "counted")
	_ = server.signal(syscall.SIGKILL).command.Wait() // it says "killed"
	testkit.Must(0, os.RemoveAll(obstacle))

	startServer(t, game, "--data", data, "--listen", testkit.Must(transport.ParseURL(url)).Host)
	player.await(player.stderr, "the room has gone back to tick ")
	player.await(player.stderr, `"add" was undone: {"n":40}`)
	add(t, url, "1", 4)
	player.signal(syscall.SIGTERM).finish(1, "the room has lost 1 command")
}

func TestASignalThatArrivesRepeatedlyStillLeavesALastSave(t *testing.T) {
	data := t.TempDir()
	server, url := startServer(t, gameFolder(t, countingGame), "--data", data)
	add(t, url, "3", 3)
	for range 1000 {
		_ = server.command.Process.Signal(syscall.SIGTERM) // the server may have ended
	}
	server.finish(0, "stopped")
	testkit.Must(os.Stat(filepath.Join(data, "room-main", "final")))
}

func TestAGameWithProfilesIsSavedByDefaultBesideItsDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	game := gameFolder(t, countingGame+"\n"+`World:Component("Purse", { gold = "int" }, { profile = true })`)
	testkit.Must(0, os.WriteFile(filepath.Join(game, "game.json"), []byte(`{"name": "farm"}`), 0o666))
	server, url := startServer(t, game, "--data", "none")
	add(t, url, "1", 1)
	if server.stop(); len(testkit.Must(os.ReadDir("."))) > 0 {
		t.Fatal("serve --data none has written to the working folder")
	}
	for _, sum := range []float64{1, 2} {
		server, url := startServer(t, game, "--data-quota", "5")
		add(t, url, "1", sum)
		server.stop()
	}
	testkit.Must(os.Stat("tickwire-data/farm/accounts.db"))
	start(t, "serve", game, "--db", "mysql://me:secret@127.0.0.1/farm").finish(2, "--db: a database is a URL like")
}
