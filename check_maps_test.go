package tickwire_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestCheckNamesBrokenMapsAndWhatIsNotDrawn(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"game.lua": "", "assets/coin.json": "{}", "maps/t.svg": "<svg/>",
		"maps/slanted.tmx": `<map orientation="isometric"/>`,
		"maps/a.tmx": `<map width="1" height="1" tilewidth="8" tileheight="8">
			<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="t.svg" width="8" height="8"/></tileset>
			<imagelayer name="sky"/>
			<objectgroup name="coins"><object gid="1" type="coin"/></objectgroup>
			<objectgroup name="trees"><object gid="1"/><object gid="1" type="oak"/></objectgroup></map>`,
	})
	const mistake = `maps/slanted.tmx:1: this map is "isometric", and only orthogonal maps can be loaded`
	report, err := tickwire.Check(t.Context(), dir)
	testkit.ErrorContains(t, err, mistake)
	testkit.DeepEqual(t, report.Warnings, []string{
		`maps/a.tmx: the stock client does not draw the image layer "sky"`,
		`maps/a.tmx: the stock client does not draw the tile objects of the layer "trees" whose class names no asset`,
	})

	game := testkit.Must(tickwire.Load(dir))
	testkit.Equal(t, strings.Join(game.Warnings(), "\n"), mistake)
	_, err = game.Check(t.Context())
	testkit.ErrorContains(t, err, mistake)
}
