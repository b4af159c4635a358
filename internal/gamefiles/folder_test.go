package gamefiles

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type files = testkit.Files

// open reads a game, and then takes its files away.
func open(t *testing.T, f files) *Folder {
	t.Helper()
	fsys := testkit.FS(f)
	folder, err := Open(fsys, "games/mages")
	if err != nil {
		t.Fatal(err)
	}
	clear(fsys)
	return folder
}

func names(scripts []Script) string {
	var all []string
	for _, script := range scripts {
		all = append(all, script.Name)
	}
	return strings.Join(all, " ")
}

func TestTheCurrentFolderGivesAGameItsName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mages", "scripts")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for label, want := range map[string]string{".": "scripts", "./": "scripts", "..": "mages", "../arena/": "arena", "/": "game", "": "game"} {
		if got := DefaultSettings(label).Name; got != want {
			t.Errorf("the game in %q is named %q, want %q", label, got, want)
		}
	}
}

func TestSettingsHaveDefaultsAndModsOverrideThem(t *testing.T) {
	want := Settings{Name: "mages", TickRate: 30, MaxPlayers: 1000, Visibility: "all", ReconnectSeconds: 30, Uploads: "listed", Plane: "xy"}
	if got := open(t, files{"game.lua": ""}).Settings; got != want {
		t.Errorf("got %+v", got)
	}
	got := open(t, files{
		"game.lua": "",
		"game.JSON": `{"Name": "Duel", "TICKRATE": 60, "maxPlayers": 2, "visibility": "Sight", "keepPlayers": true,
			"uploads": "off", "plane": "XZ", "limits": {"entities": 1, "commandBytes": 2, "commandsPerSecond": 3,
			"commandBurst": 4, "commandBytesPerSecond": 5, "waitingCommands": 6, "waitingEvents": 7, "instructions": 8}}`,
		"mods/a/game.json": `{"tickRate": 20, "reconnectSeconds": 0, "playersStartRooms": false, "limits": {"memorymib": 9, "componentMiB": 10, "waitingMiB": 11}}`,
	}).Settings
	if want := (Settings{"Duel", 20, 2, "sight", 0, true, "off", "xz", 0, Limits{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, true}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestScriptsLoadInOrderAndTheLastModWins(t *testing.T) {
	folder := open(t, files{
		"game.lua": "\uFEFFa\r\n", "scripts/ai/path.lua": "game", "mods/b/game.lua": "", "mods/a/game.lua": "",
		"mods/c/scripts/ai/path.lua": "c", "mods/a/scripts/ai/path.lua": "a", "mods/.off/game.lua": "",
	})
	if got := names(folder.Scripts); got != "game.lua mods/a/game.lua mods/b/game.lua" || folder.Scripts[0].Source != "a\n" {
		t.Errorf("got %q", folder.Scripts)
	}
	if got, err := folder.Require("ai.path"); err != nil || got != (Script{"mods/c/scripts/ai/path.lua", "c"}) {
		t.Errorf("got %v, %v", got, err)
	}
	want := "game.lua scripts/ai/path.lua mods/a/game.lua mods/a/scripts/ai/path.lua mods/b/game.lua mods/c/scripts/ai/path.lua"
	if got := names(folder.AllScripts()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestRequireExplainsAMiss(t *testing.T) {
	folder := open(t, files{"game.lua": "", "scripts/ai/path.lua": "", "scripts/map.lua.txt": ""})
	for name, want := range map[string]string{
		"ai.pth":              `there is no "scripts/ai/pth.lua" (did you mean "ai.path"?)`,
		"scripts/ai/path.lua": `(did you mean "ai.path"?)`,
		"map":                 `rename "scripts/map.lua.txt"`,
		"../game":             "a path inside scripts/",
		"/game":               "a path inside scripts/",
		"":                    "a path inside scripts/",
		"game":                "there is no",
	} {
		if _, err := folder.Require(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}

func TestAssetsComeFromGameAndMods(t *testing.T) {
	folder := open(t, files{
		"game.lua": "", "Assets/mage.JSON": `{"store": "units"}`, "Assets/._mage.json": "\x00", "Assets/mage.json~": "{",
		"mods/a/assets/mage.json": `{"extends": "mage", "components": {"Health": {}}}`,
	})
	w := ecs.NewWorld(ecs.Config{})
	components.Register(w)
	if err := folder.Assets.Define(w); err != nil {
		t.Fatal(err)
	}
	if all := w.Assets(); len(all) != 1 || all[0].Store().Name() != "units" || len(all[0].Components()) != 1 || folder.Warnings != nil {
		t.Errorf("got %v, %q", all, folder.Warnings)
	}
}

func TestUnusedFilesGetAWarning(t *testing.T) {
	folder := open(t, files{
		"game.lua": "", "scripts/a.txt": "", "scripts/a.b.lua": "", "assets/mage.png": "",
		"mods/a.zip": "", "mods/b/b/game.lua": "",
	})
	var got []string
	for _, warning := range folder.Warnings {
		got = append(got, strings.Fields(warning)[0])
	}
	if !slices.Equal(got, []string{"scripts/a.txt", "scripts/a.b.lua", "assets/mage.png", "mods/a.zip", "mods/b"}) {
		t.Errorf("got %q", folder.Warnings)
	}
}

func TestAMisspeltPartOfTheFolderGetsAWarning(t *testing.T) {
	folder := open(t, files{
		"game.lua": "", "gmae.json": "", "asset/a.json": "", "mods/a/game.lua": "", "mods/a/script/ai.lua": "",
		"scripts/ai.lua": "", "script/old.lua": "", "mods/a/docs/a.md": "", "mods/a/models/a.obj": "",
	})
	want := []string{
		`gmae.json is not used: did you mean "game.json"?`,
		`asset is not used: did you mean "assets"?`,
		`mods/a/script is not used: did you mean "scripts"?`,
	}
	if !slices.Equal(folder.Warnings, want) {
		t.Errorf("got %q", folder.Warnings)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	settings := func(text string) files { return files{"game.lua": "", "game.json": text} }
	for want, f := range map[string]files{
		`my game: there is no game.lua in this folder`:       {},
		`rename "game.lua.txt" to game.lua`:                  {"game.lua.txt": ""},
		`rename "Game.lua" to game.lua`:                      {"Game.lua": ""},
		`the folder "inner" inside it has one`:               {"inner/game.lua": ""},
		`game.lua: this is a folder`:                         {"game.lua/x": ""},
		`mods/a/game.lua.txt: this file is not read`:         {"game.lua": "", "mods/a/game.lua.txt": ""},
		`game.json.txt: this file is not read`:               {"game.lua": "", "game.json.txt": ""},
		`assets/mage.json.txt: an asset's name must end`:     {"game.lua": "", "assets/mage.json.txt": ""},
		`assets/a.json: assets/a.JSON has the same name`:     {"game.lua": "", "assets/a.json": "{}", "assets/a.JSON": "{}"},
		`assets: this is a file, not a folder`:               {"game.lua": "", "assets": ""},
		`mods/b/assets/b.json:1:`:                            {"game.lua": "", "assets/a.json": "{", "mods/b/assets/b.json": "{"},
		`tickrat: unknown key (did you mean "tickRate"?)`:    settings(`{"tickrat": 1}`),
		`game.json:2: tickRate: 0 is out of range (1 to 100`: settings("{\n\"tickRate\": 0}"),
		`reconnectSeconds: -1 is out of range`:               settings(`{"reconnectSeconds": -1}`),
		`limits.entities: 20000000 is out of range`:          settings(`{"limits": {"entities": 2e7}}`),
		`limits.x: unknown key`:                              settings(`{"limits": {"x": 1}}`),
		`plane: "yz" is not one of "xy", "xz"`:               settings(`{"name": 1, "plane": "yz"}`),
	} {
		if _, err := Open(testkit.FS(f), "my game"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAMissingFolderIsNamedAsTheUserDid(t *testing.T) {
	_, err := Open(os.DirFS(filepath.Join(t.TempDir(), "gone")), "gone")
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "gone: ") {
		t.Errorf("got %v", err)
	}
}

func TestRequireFallsBackOnAFoldersInitScript(t *testing.T) {
	folder := open(t, files{"game.lua": "", "scripts/kit/init.lua": "kit", "scripts/ai/init.lua": "folder", "scripts/ai.lua": "file"})
	for name, want := range map[string]string{"kit": "kit", "kit.init": "kit", "ai": "file"} {
		if got, err := folder.Require(name); err != nil || got.Source != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
