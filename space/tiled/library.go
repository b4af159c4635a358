package tiled

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// The extensions of maps and of tilesets. Where files differ only in their extension, as after an export, a name
// without one means the earliest here.
var (
	MapExtensions     = []string{".tmx", ".tmj", ".json"}
	TilesetExtensions = []string{".tsx", ".tsj", ".json"}
)

// Library holds the maps and tilesets of a game, by their slash paths below maps/. A nil Library is empty.
type Library struct {
	Maps     map[string]*Map
	Tilesets map[string]*Tileset
	Broken   map[string]error // says why each of the other files could not be read
}

// Map returns the map with a name such as "caves/deep". The name may end in an extension.
func (l *Library) Map(name string) (*Map, error) {
	if l == nil {
		l = new(Library)
	}
	return find(l.Maps, l.Broken, "map", name, MapExtensions)
}

// Tileset is like Map, for a tileset that has a file of its own.
func (l *Library) Tileset(name string) (*Tileset, error) {
	if l == nil {
		l = new(Library)
	}
	return find(l.Tilesets, l.Broken, "tileset", name, TilesetExtensions)
}

func find[T any](all map[string]*T, broken map[string]error, kind, name string, extensions []string) (*T, error) {
	stem := func(name string) string {
		if slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
			return strings.TrimSuffix(name, path.Ext(name))
		}
		return name
	}
	candidates := []string{name}
	for _, extension := range extensions {
		candidates = append(candidates, stem(name)+extension)
	}
	for _, file := range candidates {
		if found := all[file]; found != nil {
			return found, nil
		} else if err := broken[file]; err != nil {
			return nil, err
		}
	}
	var known []string
	for _, file := range slices.Sorted(maps.Keys(all)) {
		known = append(known, stem(file))
	}
	hint := suggest.Hint(strings.TrimPrefix(stem(name), "maps/"), known)
	return nil, fmt.Errorf("there is no %s %.100q in the folder maps%s", kind, name, hint)
}
