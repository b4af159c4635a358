package mapfile

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// Reader reads the maps and tilesets of one game. Maps share the tilesets and templates that have their own files.
type Reader struct {
	fsys      fs.FS
	resolve   func(file string) (string, error)
	picture   func(file string) (Picture, error)
	tilesets  map[string]shared[*tileset]
	templates map[string]shared[object]

	bytes, cells, values int // what the game has spent of its limits
}

// shared is the outcome of reading a file that other files refer to.
type shared[T any] struct {
	value  T
	digest [sha256.Size]byte
	err    error
}

// NewReader returns a reader for the game at the root of fsys. Before it opens a file, it asks resolve where the file
// really is. It calls picture with the path of each picture that a tileset shows.
func NewReader(fsys fs.FS, resolve func(file string) (string, error), picture func(file string) (Picture, error)) *Reader {
	return &Reader{
		fsys: fsys, resolve: resolve, picture: picture,
		tilesets: map[string]shared[*tileset]{}, templates: map[string]shared[object]{},
	}
}

// Read reads a file that is either a map or a tileset.
func (r *Reader) Read(name string) (f File) {
	switch f.Kind, f.Err = r.kindOf(name); f.Kind {
	case Map:
		read := readFile(r, name, Map, r.readMap)
		if f.Err = read.err; f.Err == nil {
			f.Map, f.Digest = read.value, hex.EncodeToString(read.digest[:])
			f.Map.Digest = f.Digest
		}
	case Tileset:
		read := once(r, r.tilesets, name, Tileset, r.readTileset)
		if f.Err = read.err; f.Err == nil {
			f.Tileset, f.Digest = &read.value.Tileset, hex.EncodeToString(read.digest[:])
		}
	}
	return f
}

func (r *Reader) text(file string) (string, error) {
	target, err := r.resolve(file)
	if err != nil {
		return "", err
	}
	return textfile.ReadUpTo(r.fsys, target, maxFileBytes)
}

// readFile parses a file whose root element must be named kind, and gives that element to read.
func readFile[T any](r *Reader, file, kind string, read func(*element) T) (result shared[T]) {
	text, err := r.text(file)
	if err != nil {
		return shared[T]{err: err}
	}
	digest := sha256.Sum256([]byte(text))
	doc := &document{name: file, digest: digest[:]}
	top := &element{doc: doc, line: 1}
	if r.bytes += len(text); r.bytes > maxGameBytes {
		top.fail("the game's maps together are larger than the limit of %d MiB", maxGameBytes>>20)
	} else if start := strings.TrimSpace(text); start == "" {
		top.fail("the file is empty")
	} else if start[0] == '<' {
		parseXML(top, text)
	} else {
		parseJSON(top, text, kind)
	}
	if root := top.child(kind); root != nil {
		result.value = read(root)
	} else {
		top.fail("this is not a %s from Tiled", kind)
	}
	result.digest, result.err = sha256.Sum256(doc.digest), doc.err
	return result
}

// once is readFile for a file that may have been read before.
func once[T any](r *Reader, known map[string]shared[T], file, kind string, read func(*element) T) shared[T] {
	if _, found := known[file]; !found {
		known[file] = readFile(r, file, kind, read)
	}
	return known[file]
}

// follow reads the file that an attribute of e refers to. A mistake in that file becomes a mistake of e.
func follow[T any](r *Reader, e *element, key string, known map[string]shared[T], kind string, read func(*element) T) (value T, ok bool) {
	file, ok := e.path(key)
	if !ok {
		return value, false
	}
	result := once(r, known, file, kind, read)
	if result.err != nil {
		e.fail("its %s cannot be read: %w", kind, result.err)
	}
	e.doc.digest = append(e.doc.digest, result.digest[:]...)
	return result.value, result.err == nil
}

// path returns the file that an attribute refers to, as a path in the game's folder.
func (e *element) path(key string) (file string, ok bool) {
	reference := strings.ReplaceAll(e.get(key), `\`, "/")
	file = path.Join(path.Dir(e.doc.name), reference)
	switch {
	case reference == "":
		e.fail("this %s names no file as its %s", e.name, key)
	case path.IsAbs(reference) || strings.Contains(reference, ":") || !fs.ValidPath(file):
		e.fail("%.200q is outside the game's folder; move the file into the folder, and refer to it by a relative path", e.get(key))
	}
	return file, e.doc.err == nil
}
