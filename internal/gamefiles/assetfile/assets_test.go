package assetfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
)

// layer holds the text of asset files by path, without ".json".
type layer map[string]string

func newWorld() *ecs.World {
	w := ecs.NewWorld(ecs.Config{})
	components.Register(w)
	return w
}

func define(w *ecs.World, layers ...layer) error {
	var assets assetfile.Assets
	for _, files := range layers {
		fsys := fstest.MapFS{}
		for name, text := range files {
			fsys[name+".json"] = &fstest.MapFile{Data: []byte(text)}
		}
		if _, err := assets.Read(fsys, "."); err != nil {
			return err
		}
	}
	return assets.Define(w)
}

// wantAssets defines the layers, and compares assets with text such as "main Health[30 100]".
func wantAssets(t *testing.T, w *ecs.World, want map[string]string, layers ...layer) {
	t.Helper()
	if err := define(w, layers...); err != nil {
		t.Fatal(err)
	}
	for name, text := range want {
		asset, err := w.Asset(name)
		if err != nil {
			t.Fatal(err)
		}
		got := asset.Store().Name()
		for _, c := range asset.Components() {
			var values []any
			for _, f := range c.Schema().Fields() {
				values = append(values, asset.Get(c).Get(f))
			}
			got += fmt.Sprintf(" %s%v", c.Name(), values)
		}
		if got != text {
			t.Errorf("%s is %s, want %s", name, got, text)
		}
	}
}

func TestFieldsMergeAndNullDrops(t *testing.T) {
	wantAssets(t, newWorld(), map[string]string{
		"unit":       "units Team[2] Health[100 50]",
		"units/mage": "units Health[30 50]",
		"ghost":      "dead Team[0] Health[30 50]",
		"tank":       "units Team[2] Health[100 500]",
		"empty":      "main",
	}, layer{
		"unit":       `{"store": "units", "components": {"Health": {"max": 50}, "Team": {"id": 2}}}`,
		"units/mage": `{"extends": "unit", "components": {"Health": {"current": 30}, "Team": null}}`,
		"ghost":      `{"extends": "units/mage", "store": "dead", "components": {"Team": {}}}`,
		"tank":       `{"extends": "unit", "components": {"Health": {"max": 500}}}`,
		"empty":      `{}`,
	})
}

func TestLetterCaseIsFree(t *testing.T) {
	wantAssets(t, newWorld(), map[string]string{"a": "S NetComponent[team true]"},
		layer{"a": `{"STORE": "S", "Components": {"netcomponent": {"To": "Team", "ALWAYS": true,}}} // note`})
}

func TestModsReplaceOrExtendTheirOwnName(t *testing.T) {
	wantAssets(t, newWorld(), map[string]string{"mage": "units Health[1 2]", "rock": "main Team[0]"},
		layer{"unit": `{"store": "units"}`, "mage": `{"extends": "unit"}`, "rock": `{"store": "map"}`},
		layer{"unit": `{"extends": "unit", "components": {"Health": {"current": 1}}}`, "rock": `{"components": {"Team": {}}}`},
		layer{"unit": `{"extends": "unit", "components": {"Health": {"max": 2}}}`})
}

func TestFilesExtendAssetsFromGo(t *testing.T) {
	w := newWorld()
	net := components.NetComponent{To: components.ToOwner}
	for _, name := range []string{"base", "patched"} {
		if _, err := w.DefineAsset(name, "units", net, components.Owner{}, components.Health{Current: 1, Max: 2}); err != nil {
			t.Fatal(err)
		}
	}
	wantAssets(t, w, map[string]string{
		"a":       "units NetComponent[owner false] Health[1 9]",
		"base":    "units NetComponent[owner false] Owner[0] Health[1 2]",
		"patched": "units NetComponent[owner false] Owner[0]",
	}, layer{
		"a":       `{"extends": "base", "components": {"Health": {"max": 9}, "Owner": null}}`,
		"patched": `{"extends": "patched", "components": {"Health": null}}`,
	})
}

func TestMistakesNameFileLineKeyAndCause(t *testing.T) {
	with := func(text string) string { return `{"components": {` + "\n" + text + `}}` }
	for _, c := range [][2]string{
		{`[]`, `1: expected an object, got a list`},
		{`{"extend": "x"}`, `1: extend: unknown key (did you mean "extends"?)`},
		{`{"store": ""}`, `1: store: the name is empty`},
		{`{"extends": "units/mgae"}`, `1: extends: unknown asset "units/mgae" (did you mean "units/mage"?)`},
		{`{"extends": "mage.json"}`, `1: extends: unknown asset "mage.json" (did you mean "units/mage"?)`},
		{`{"extends": "a"}`, `1: extends: a cycle: a -> a`},
		{with(`"Helth": null`), `2: components.Helth: unknown component "Helth" (did you mean "Health"?)`},
		{with(`"Health": 3`), `2: components.Health: expected an object, got 3`},
		{with(`"Health": {}, "health": {}`), `2: components.health: duplicate key`},
		{with(`"Health": {"max": 1, "Max": 1}`), `2: components.Health.Max: duplicate key`},
		{with(`"Health": {"curret": 1}`), `2: components.Health.curret: Health has no field "curret" (did you mean "current"?)`},
		{with(`"Health": {"max": 1.5}`), `2: components.Health.max: expected a whole number, got 1.5`},
		{with(`"Health": {"max": 3e9}`), `2: components.Health.max: 3000000000 is out of range`},
		{with(`"Position": {"x": 1e39}`), `2: components.Position.x: 1e+39 is out of range`},
		{with(`"Shape": {"kind": "cirle"}`), `2: components.Shape.kind: "cirle" is not one of`},
		{with("\"Shape\": {\"points\": [1,\n\"2\"]}"), `3: components.Shape.points[1]: expected a number`},
		{with(`"Owner": {"player": 1}`), `2: components.Owner.player: an asset cannot name an entity`},
		{with(`"Agent": {}, "Aim": null`), `2: components.Aim: Aim comes with Agent`},
	} {
		err := define(newWorld(), layer{"a": c[0], "units/mage": `{}`})
		if err == nil || !strings.HasPrefix(err.Error(), "a.json:"+c[1]) {
			t.Errorf("%s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestEveryMistakeIsReportedOnceAndNothingIsDefined(t *testing.T) {
	w := newWorld()
	stores := len(w.Stores())
	err := define(w, layer{
		"a": `{"store": "fine"}`, "b": `{"extends": "c"}`, "c": `{"extends": "b"}`,
		"d": `{"extends": "e"}`, "e": `{"components": {"Team": {"id": true}}}`,
	})
	want := "c.json:1: extends: assets extend each other in a cycle: c -> b -> c\n" +
		"e.json:1: components.Team.id: expected a whole number, got true"
	if err == nil || err.Error() != want || len(w.Assets()) > 0 || len(w.Stores()) != stores {
		t.Errorf("got %v, with %d assets and %d stores", err, len(w.Assets()), len(w.Stores()))
	}
}

func TestChainsEndAt32(t *testing.T) {
	chain := layer{"0": `{"store": "s"}`}
	for i := 1; i <= 32; i++ {
		chain[fmt.Sprint(i)] = fmt.Sprintf(`{"extends": "%d"}`, i-1)
	}
	wantAssets(t, newWorld(), map[string]string{"32": "s"}, chain)
	err := define(newWorld(), chain, layer{"33": `{"extends": "32"}`, "34": `{"extends": "33"}`})
	if err == nil || err.Error() != "33.json:1: extends: the chain of extends is longer than the limit of 32" {
		t.Errorf("got %v", err)
	}
}

func TestStrayFilesAreNotLost(t *testing.T) {
	var assets assetfile.Assets
	empty := &fstest.MapFile{Data: []byte("{}")}
	skipped, err := assets.Read(fstest.MapFS{"a/ok.json": empty, "a/mage.json.txt": empty, "a/notes.md": empty}, "a")
	if err == nil || !strings.HasPrefix(err.Error(), "a/mage.json.txt: ") || !slices.Equal(skipped, []string{"a/notes.md"}) {
		t.Errorf("got %v, %v", skipped, err)
	}
	w := newWorld()
	if err := assets.Define(w); err != nil || len(w.Assets()) != 1 {
		t.Errorf("want the one good asset to be kept, got %d, %v", len(w.Assets()), err)
	}
}
