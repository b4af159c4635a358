package tickwire

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/space/tiled"
)

// withMapMistakes adds the mistakes in a game's maps to an error. It leaves out those that the game has run into.
func withMapMistakes(err error, all *gamefiles.Maps) error {
	mistakes := slices.DeleteFunc(all.Mistakes(), func(mistake error) bool {
		return err != nil && strings.Contains(err.Error(), mistake.Error())
	})
	return errors.Join(append(mistakes, err)...)
}

// undrawn names what the game's maps hold that the stock client does not draw.
func undrawn(library *tiled.Library, world *ecs.World) (warnings []string) {
	assets := map[string]bool{}
	for _, asset := range world.Assets() {
		assets[asset.Name()] = true
	}
	for _, name := range slices.Sorted(maps.Keys(library.Maps)) {
		m := library.Maps[name]
		for _, what := range slices.Concat(m.Undrawn, undrawnObjects(m, assets)) {
			warnings = append(warnings, fmt.Sprintf("%s: the stock client does not draw %s", m.File, what))
		}
	}
	return warnings
}

// undrawnObjects names, by layer, the objects that show a tile or a text in Tiled but spawn nothing.
func undrawnObjects(m *tiled.Map, assets map[string]bool) []string {
	found := map[string]bool{}
	for _, o := range m.Objects {
		if (o.Shape == "tile" || o.Shape == "text") && !o.Hidden && !assets[o.Class] {
			found[fmt.Sprintf("the %s objects of the layer %.60q whose class names no asset", o.Shape, o.Layer)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}
