package tickwire_test

import (
	"maps"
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
	game := load("here", nil)
	hash := game.Hash()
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
	if game.Settings.TickRate++; game.Hash() == hash {
		t.Error("a setting changed from Go does not count")
	}
}
