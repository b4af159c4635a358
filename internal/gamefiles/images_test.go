package gamefiles

import (
	"maps"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

const pngStart = "\x89PNG\r\n\x1a\n"

func TestImagesComeFromGameAndModsAndArePictures(t *testing.T) {
	folder := open(t, files{
		"game.lua": "", "Images/units/mage.PNG": pngStart + "game", "Images/tree.png": pngStart + "game",
		"Images/renamed.png": "GIF89a", "Images/logo.svg": "<svg/>", "Images/.hidden.png": pngStart,
		"Images/page.html": "<svg/>", "Images/key.png": "a secret", "Images/key.svg": "a secret",
		"mods/m/images/tree.png": pngStart + "mod",
	})
	got := map[string]string{}
	for name, image := range folder.Images {
		got[name] = image.Type + " " + strings.TrimPrefix(string(image.Data), pngStart)
	}
	want := map[string]string{
		"units/mage.PNG": "image/png game", "tree.png": "image/png mod", "renamed.png": "image/gif GIF89a", "logo.svg": "image/svg+xml <svg/>",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	warnings := strings.Join(folder.Warnings, "\n")
	for _, want := range []string{"page.html is not used: an image's name", "key.png is not used: it does not hold", "key.svg is not used"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("no %q in\n%s", want, warnings)
		}
	}
}

func TestImagesHaveLimits(t *testing.T) {
	fsys := testkit.FS(files{"game.lua": "", "images/big.png": pngStart + strings.Repeat("x", maxImageBytes), "images/small.png": pngStart})
	if _, err := Open(fsys, "game"); err == nil || err.Error() != "images/big.png: the file is larger than the limit of 10 MiB" {
		t.Errorf("got %v", err)
	}
	full := Folder{imageBytes: maxImagesBytes}
	if err := full.readImage(fsys, "images/small.png", "small.png"); err == nil || !strings.Contains(err.Error(), "together") {
		t.Errorf("got %v", err)
	}
}
