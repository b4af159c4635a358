package tiled

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Library holds the maps and tilesets of a game, by their slash paths below maps/, without the extension.
// A nil Library is empty.
type Library struct {
	Maps     map[string]*Map
	Tilesets map[string]*Tileset
}

// Map returns the map with a name such as "caves/deep". The name may end in the file's extension.
func (l *Library) Map(name string) (*Map, error) {
	if l == nil {
		l = new(Library)
	}
	return find(l.Maps, "map", name, ".tmx", ".tmj", ".json")
}

// Tileset is like Map, for a tileset that has a file of its own.
func (l *Library) Tileset(name string) (*Tileset, error) {
	if l == nil {
		l = new(Library)
	}
	return find(l.Tilesets, "tileset", name, ".tsx", ".tsj", ".json")
}

func find[T any](all map[string]*T, kind, name string, extensions ...string) (*T, error) {
	if extension := path.Ext(name); all[name] == nil && slices.Contains(extensions, strings.ToLower(extension)) {
		name = strings.TrimSuffix(name, extension)
	}
	if found := all[name]; found != nil {
		return found, nil
	}
	hint := suggest.Hint(strings.TrimPrefix(name, "maps/"), slices.Sorted(maps.Keys(all)))
	return nil, fmt.Errorf("there is no %s %.100q in the folder maps%s", kind, name, hint)
}
