package gamefiles_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/internal/gamefiles"
)

// withModules returns a game with a module of each manifest, by its folder.
func withModules(manifests map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{"game.lua": {}}
	for dir, manifest := range manifests {
		fsys[dir+"/module.json"] = &fstest.MapFile{Data: []byte(manifest)}
		fsys[dir+"/scripts/main.lua"] = &fstest.MapFile{}
	}
	return fsys
}

func TestAModsModuleReplacesOneWithItsName(t *testing.T) {
	folder, err := gamefiles.Open(withModules(map[string]string{
		"modules/hud":          `{"Name": "Hud", "Version": "1", "Tags": ["ui"]}`,
		"modules/map":          `{"Name": "Map", "Version": "1", "Tags": ["ui"]}`,
		"mods/a/modules/other": `{"Name": "Hud", "Version": "2"}`,
		"mods/a/modules/radar": `{"Name": "Radar", "Version": "1"}`,
	}), "game")
	if err != nil || len(folder.Warnings) > 0 {
		t.Fatal(err, folder.Warnings)
	}
	var got []string
	for _, m := range folder.Modules {
		got = append(got, m.Name+m.Version)
	}
	if want := []string{"Hud2", "Map1", "Radar1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMistakesInModulesHavePathsInsideTheGame(t *testing.T) {
	fsys := withModules(map[string]string{"modules/a": `{"Name": "A"}`, "modules/b": `{"Name": "A"}`, "modules/c": `{"Tags": 1, "IsReflex": 1}`})
	fsys["modules/d/notes.txt"] = &fstest.MapFile{}
	_, err := gamefiles.Open(fsys, "game")
	for _, want := range []string{
		`modules/b/module.json: modules/a has the Name "A" too`, `modules/c/module.json:1: "Name" is missing`,
		"modules/c/module.json:1: IsReflex", "modules/d: there is no module.json",
	} {
		if err == nil || !strings.Contains("\n"+err.Error(), "\n"+want) {
			t.Errorf("got %v, want a line that starts with %q", err, want)
		}
	}
}
