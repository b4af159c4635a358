package gamefiles

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func pictureOfWidth(width int) string {
	var data bytes.Buffer
	return testkit.Must(&data, png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 8)))).String()
}

func mapUsing(tileset string) string {
	return `<map width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="` + tileset + `"/></map>`
}

func tilesetShowing(picture string) string {
	return `<tileset tilewidth="8" tileheight="8"><image source="` + picture + `"/></tileset>`
}

func openWithMaps(t *testing.T, files testkit.Files) *Folder {
	t.Helper()
	files["game.lua"] = ""
	f, err := Open(testkit.FS(files), "game")
	testkit.NoError(t, err)
	testkit.Equal(t, strings.Join(f.Warnings, "\n"), "")
	return f
}

func TestOnlyThePicturesOfTilesetsJoinTheImages(t *testing.T) {
	f := openWithMaps(t, testkit.Files{
		"maps/caves/deep.tmx": mapUsing("../../art/rock.tsx"), "art/rock.tsx": tilesetShowing("rock.png"), "art/rock.png": pictureOfWidth(16),
		"maps/grass.tsx": tilesetShowing("../images/grass.png"), "images/grass.png": pictureOfWidth(24),
		"maps/secret.png": pictureOfWidth(8), "maps/game.tiled-project": "{}", "maps/game.tiled-session": "{}", "maps/a.tx": "<template/>",
		"maps/leak.tsx": tilesetShowing("../game.lua"), "maps/fake.tsx": tilesetShowing("fake.png"), "maps/fake.png": "a password",
	})
	testkit.DeepEqual(t, slices.Sorted(maps.Keys(f.Images)), []string{"grass.png", "~/art/rock.png"})
	testkit.Equal(t, testkit.Must(f.Maps.Map("caves/deep")).Tilesets[0].Image, "~/art/rock.png")
	testkit.Equal(t, testkit.Must(f.Maps.Tileset("grass")).Count, 3)
	mistakes := f.Maps.Mistakes()
	testkit.Equal(t, len(mistakes), 2)
	testkit.ErrorContains(t, mistakes[0], "maps/fake.tsx:1", "maps/fake.png: it does not hold a picture")
	testkit.ErrorContains(t, mistakes[1], "maps/leak.tsx:1", "game.lua: an image's name ends in")
	_, err := f.Maps.Map("caves/dep")
	testkit.ErrorContains(t, err, `no map "caves/dep"`, `"caves/deep"`)

	for name, want := range map[string]bool{
		"art": true, "art/rock.tsx": true, "art/rock.png": true, "art/other.png": false,
		"maps/new.tmx": true, "mods/a/maps/new.tmx": true, "maps/game.tiled-session": false,
	} {
		testkit.Equal(t, f.Maps.Reads(name), want)
	}
}

func TestAModReplacesAMapInAnyFormatAndAnExportReplacesNothing(t *testing.T) {
	const json = `{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": []}`
	const xml = `<map width="1" height="1" tilewidth="8" tileheight="8"/>`
	f := openWithMaps(t, testkit.Files{"maps/a.tmx": xml, "maps/a.json": json, "maps/b.tmx": xml, "mods/m/maps/b.json": json})
	for name, want := range map[string]string{"a": "maps/a.tmx", "a.json": "maps/a.json", "b": "mods/m/maps/b.json", "b.tmx": "mods/m/maps/b.json"} {
		testkit.Equal(t, testkit.Must(f.Maps.Map(name)).File, want)
	}
}

func TestFilesOfOtherProgramsInMapsChangeNothing(t *testing.T) {
	plain := openWithMaps(t, testkit.Files{})
	testkit.Equal(t, openWithMaps(t, testkit.Files{"maps": "a file"}).Digest, plain.Digest)
	f := openWithMaps(t, testkit.Files{"maps/level1.json": `{"layers": [1]`, "maps/View.tsx": "<View/>", "maps/a.json": "\x00", "Maps/b.txt": ""})
	testkit.Equal(t, f.Digest, plain.Digest)
	testkit.Equal(t, len(f.Maps.Mistakes()), 0)
	_, err := f.Maps.Map("level1")
	testkit.ErrorContains(t, err, "maps/level1.json: it is not known as a map")
}

func TestTheDigestsFollowATilesetButNotItsLineEndings(t *testing.T) {
	digests := func(ending string) [2]string {
		f := openWithMaps(t, testkit.Files{"maps/a.tmx": mapUsing("../t.tsx"), "t.tsx": tilesetShowing("t.png") + ending, "t.png": pictureOfWidth(8)})
		return [2]string{f.Digest.Hash(""), testkit.Must(f.Maps.Map("a")).Digest}
	}
	before, after := digests("\n"), digests("<!-- edited -->")
	testkit.Equal(t, digests("\r\n"), before)
	testkit.Equal(t, before[0] == after[0] || before[1] == after[1], false)
}

func TestALinkCannotLeadAMapOutOfTheFolder(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"outside/t.png": pictureOfWidth(8), "outside/mod/maps/linked.tsx": tilesetShowing("t.png"), "outside/mod/maps/t.png": pictureOfWidth(8),
		"game/game.lua": "", "game/art/t.png": pictureOfWidth(8), "game/mods/.keep": "",
		"game/maps/mod.tsx": tilesetShowing("../mods/t.png"),
		"game/maps/in.tsx":  tilesetShowing("../in/t.png"), "game/maps/up.tsx": tilesetShowing("../up/t.png"),
		"game/maps/absolute.tsx": tilesetShowing("../absolute.png"), "game/maps/loop.tsx": tilesetShowing("../loop.png"),
	})
	for link, target := range map[string]string{
		"mods/t.png": "../../outside/t.png",
		"in":         "art", "up": "../outside", "absolute.png": filepath.Join(dir, "outside/t.png"), "loop.png": "loop.png", "mods/m": "../../outside/mod",
	} {
		if err := os.Symlink(target, filepath.Join(dir, "game", link)); err != nil {
			t.Skip(err)
		}
	}
	f := testkit.Must(Open(os.DirFS(filepath.Join(dir, "game")), "game"))
	testkit.DeepEqual(t, slices.Sorted(maps.Keys(f.Images)), []string{"~/art/t.png", "~/mods/m/maps/t.png"})
	for name, want := range map[string]string{"up": "out of the game's folder", "mod": "out of the game's folder", "absolute": "is absolute", "loop": "form a loop"} {
		_, err := f.Maps.Tileset(name)
		testkit.ErrorContains(t, err, "maps/"+name+".tsx:1", want)
	}
}
