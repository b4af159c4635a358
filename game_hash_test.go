package tickwire_test

import (
	"maps"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
)

func TestHashCoversScriptsAssetsAndSettingsAlone(t *testing.T) {
	type texts = map[string]string
	load := func(name string, changes texts) *tickwire.Game {
		all := texts{"game.lua": "local a\n", "scripts/ai.lua": "", "assets/rock.json": "{}"}
		maps.Copy(all, changes)
		fsys := fstest.MapFS{}
		for path, text := range all {
			fsys[path] = &fstest.MapFile{Data: []byte(text)}
		}
		game, err := tickwire.LoadFS(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		return game
	}
	hash := load("here", nil).Hash()
	for _, c := range []struct {
		changes texts
		counts  bool
	}{
		{nil, false},
		{texts{"game.lua": "\uFEFFlocal a\r\n"}, false},
		{texts{"game.json": `{"tickRate": 30}`}, false},
		{texts{"images/a.png": "x", "modules/m/module.json": `{"Name": "m"}`, "modules/m/scripts/main.lua": ""}, false},
		{texts{"game.lua": "local b\n"}, true},
		{texts{"scripts/ai.lua": "return 1"}, true},
		{texts{"scripts/other.lua": ""}, true},
		{texts{"assets/rock.json": `{"store": "map"}`}, true},
		{texts{"mods/a/assets/rock.json": "{}"}, true},
		{texts{"game.json": `{"limits": {"entities": 5}}`}, true},
	} {
		if differs := load("else/where", c.changes).Hash() != hash; differs != c.counts {
			t.Errorf("%q: the hash differs: %v", c.changes, differs)
		}
	}
}

// Recordings hold a game's hash, and the nodes of a cluster compare it, so it is the same in every build.
func TestHashIsPinned(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`: "795a4d9418a2852e36439ce2c46b712140fe6d6481f4559299086fe8bf1b3734",
		`{"tickRate": 20, "maxPlayers": 8, "visibility": "sight", "reconnectSeconds": 2500000.5, "keepPlayers": true,
		  "uploads": "off", "plane": "xz", "limits": {"entities": 1, "commandBytes": 2, "commandsPerSecond": 3, "commandBurst": 4,
		  "commandBytesPerSecond": 5, "waitingCommands": 6, "waitingEvents": 7, "instructions": 8, "memoryMiB": 9}}`: "4d29b4c69798b7dc5015ff5599045c5793134ffd1ef23845dba67bf9b7a1917a",
	} {
		game, err := tickwire.LoadFS(fstest.MapFS{
			"game.json": {Data: []byte(settings)}, "game.lua": {Data: []byte("local a\n")}, "assets/rock.json": {Data: []byte("{}")},
		}, "pinned")
		if err != nil {
			t.Fatal(err)
		}
		if got := game.Hash(); got != want {
			t.Errorf("with %s the hash is %s, want %s", settings, got, want)
		}
	}
}

func TestEverySettingButTheNameCountsInTheHash(t *testing.T) {
	game := tickwire.New("any")
	var change func(settings reflect.Value)
	change = func(settings reflect.Value) {
		for field, value := range settings.Fields() {
			before := game.Hash()
			switch value.Kind() {
			case reflect.Struct:
				change(value)
			case reflect.String:
				value.SetString("other")
			case reflect.Bool:
				value.SetBool(true)
			default:
				value.Set(reflect.ValueOf(77).Convert(field.Type))
			}
			if counts := game.Hash() != before; counts != (field.Name != "Name") {
				t.Errorf("%s counts in the hash: %v", field.Name, counts)
			}
		}
	}
	change(reflect.ValueOf(&game.Settings).Elem())
}
