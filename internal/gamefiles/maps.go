package gamefiles

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // These three let image.DecodeConfig measure a tileset's picture.
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/mapfile"
	"github.com/tickwire/tickwire/space/tiled"
)

// elsewhere begins the name of a tileset's picture that is not in images/. No picture in images/ has such a name,
// because a folder named "~" counts as an editor's backup.
const elsewhere = "~/"

// Maps is what a game and its mods have in their folders maps/. A file there that cannot be read does not stop the
// game from loading, since it may be meant for another program. It is an error once the game asks for it.
type Maps struct {
	tiled.Library
	used map[string]bool // the paths that the maps depend on, and the folders above those
}

// Mistakes says why each of Tiled's files that could not be read is broken.
func (m *Maps) Mistakes() (errs []error) {
	for _, name := range slices.Sorted(maps.Keys(m.Broken)) {
		if !errors.Is(m.Broken[name], mapfile.ErrForeign) {
			errs = append(errs, m.Broken[name])
		}
	}
	return errs
}

// Reads is like the function Reads, and adds the tilesets, templates and pictures that the maps use.
func (m *Maps) Reads(name string) bool { return Reads(name) || m.used[name] }

// readMaps runs after the images of all layers have been read, since a tileset may show one that a mod replaces.
func (f *Folder) readMaps(fsys fs.FS) {
	f.Maps.Library = tiled.Library{Maps: map[string]*tiled.Map{}, Tilesets: map[string]*tiled.Tileset{}, Broken: map[string]error{}}
	f.Maps.used = map[string]bool{}
	reader := mapfile.NewReader(fsys,
		func(file string) (string, error) { return f.Maps.resolve(fsys, file) },
		func(file string) (mapfile.Picture, error) { return f.readPicture(fsys, file) },
	)
	for _, dir := range f.mapDirs {
		files, _ := filetree.All(fsys, dir) // A map that cannot be listed is reported as missing when the game asks for it.
		var read []mapFile
		for _, file := range files {
			extension := strings.ToLower(path.Ext(file))
			if slices.Contains(tiled.MapExtensions, extension) || slices.Contains(tiled.TilesetExtensions, extension) {
				stem := strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), path.Ext(file))
				read = append(read, mapFile{reader.Read(file), file, stem, extension})
			}
		}
		for _, file := range read {
			f.Maps.remove(file)
		}
		for _, file := range read {
			f.addMapFile(file)
		}
	}
}

// A mapFile is a file below a folder maps/.
type mapFile struct {
	mapfile.File
	path, stem, extension string
}

// remove drops what a mod's file replaces, whichever format either is in.
func (m *Maps) remove(by mapFile) {
	switch by.Kind {
	case mapfile.Map:
		removeFiles(m.Maps, m.Broken, by.stem, tiled.MapExtensions)
	case mapfile.Tileset:
		removeFiles(m.Tilesets, m.Broken, by.stem, tiled.TilesetExtensions)
	}
}

func removeFiles[T any](all map[string]T, broken map[string]error, stem string, extensions []string) {
	for _, extension := range extensions {
		delete(all, stem+extension)
		delete(broken, stem+extension)
	}
}

func (f *Folder) addMapFile(file mapFile) {
	name := file.stem + file.extension
	switch {
	case file.Err != nil:
		f.Maps.Broken[name] = file.Err
		return
	case file.Kind == mapfile.Map:
		f.Maps.Maps[name] = file.Map
	default:
		f.Maps.Tilesets[name] = file.Tileset
	}
	f.Digest.add(file.path, file.Digest)
}

// resolve returns where a file really is, and notes that the maps depend on it, even if it is missing.
func (m *Maps) resolve(fsys fs.FS, file string) (string, error) {
	layer, _ := splitLayer(file) // A whole mod may be a link, as it may for its scripts.
	target, err := filetree.Resolve(fsys, layer, file)
	for _, name := range []string{file, target} {
		for ; name != "." && name != ""; name = path.Dir(name) {
			m.used[name] = true
		}
	}
	return target, err
}

// readPicture adds a tileset's picture to the images, unless it is among them.
func (f *Folder) readPicture(fsys fs.FS, file string) (mapfile.Picture, error) {
	_, inLayer := splitLayer(file)
	name, inImages := strings.CutPrefix(inLayer, "images/")
	if !inImages || f.Images[name].Data == nil {
		name = elsewhere + file
	}
	if f.Images[name].Data == nil {
		if err := f.readImage(fsys, file, name); err != nil {
			return mapfile.Picture{}, fmt.Errorf("%s: %w", file, err)
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(f.Images[name].Data))
	if err != nil && !errors.Is(err, image.ErrFormat) {
		return mapfile.Picture{}, fmt.Errorf("%s: %w", file, err)
	}
	return mapfile.Picture{Name: name, Width: size.Width, Height: size.Height}, nil
}
