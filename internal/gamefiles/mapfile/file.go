package mapfile

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tickwire/tickwire/space/tiled"
)

// Kind is what a file holds. It is also the name of the file's root element.
type Kind = string

// The kinds of file. Templates are read only for the maps that use them.
const (
	Map      Kind = "map"
	Tileset  Kind = "tileset"
	template Kind = "template"
)

// File is the outcome of reading a file. It has a Map, a Tileset or an error.
type File struct {
	Kind    Kind // empty if Err is ErrForeign
	Map     *tiled.Map
	Tileset *tiled.Tileset
	Digest  string // a hash of the file and of all that it uses
	Err     error
}

// ErrForeign is the cause when a file has an extension that Tiled shares with other programs, and nothing shows
// that the file is Tiled's.
var ErrForeign = errors.New("it is not known as a map or a tileset from Tiled")

// Picture is a picture that clients can fetch.
type Picture struct {
	Name          string // as in Shape.image
	Width, Height int    // in pixels; 0 if the format is one that the server cannot measure
}

// kindOf says whether a file is meant to be a map or a tileset. It goes by words rather than by parsing, so
// that a broken file is still known as Tiled's.
func (r *Reader) kindOf(file string) (Kind, error) {
	switch strings.ToLower(path.Ext(file)) {
	case ".tmx", ".tmj":
		return Map, nil
	case ".tsj":
		return Tileset, nil
	}
	text, err := r.text(file) // Any program may write .json, and .tsx is also TypeScript.
	has := func(word string) bool { return strings.Contains(text, word) }
	switch {
	case err != nil:
		return "", fmt.Errorf("%w (%w)", err, ErrForeign)
	case has(`"layers"`) && (has(`"compressionlevel"`) || has(`"orientation"`) && has(`"tilewidth"`)):
		return Map, nil
	case has("<tileset") || has(`"tilecount"`) && has(`"tilewidth"`):
		return Tileset, nil
	}
	return "", fmt.Errorf("%s: %w", file, ErrForeign)
}
