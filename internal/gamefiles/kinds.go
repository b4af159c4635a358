package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/netsync/transport"
)

// MainKind is the kind of the room "main", and of every room that a player starts by name.
const MainKind = transport.MainKind

// KindRule says in words which names transport.ValidKind accepts.
const KindRule = "a kind's name is 1 to 63 of a-z, 0-9, _ and -"

// Kind is a kind of room as a server sees it.
type Kind struct {
	Settings Settings // the game's settings, with the kind's changes
	Public   bool     // players may ask for any room of this kind
}

// Kinds holds a game's kinds of room by name. It always has MainKind.
type Kinds map[string]Kind

// KeepsData reports whether any kind asks for something to outlast a room's stop.
func (kinds Kinds) KeepsData() bool {
	for _, kind := range kinds {
		if kind.Settings.KeepsData() {
			return true
		}
	}
	return false
}

// KindEntry is what the key "rooms" says about one kind, in game.json and in the mods' game.json.
type KindEntry struct {
	Where   string // the file and line of the first mention
	Public  bool
	Options map[string]any

	nodes []*jsonfile.Node
}

// Override changes the settings that the entry names, and leaves the others alone.
func (e KindEntry) Override(s *Settings) {
	for _, node := range e.nodes {
		_ = new(KindEntry).read(node, s) // Open has reported the mistakes.
	}
}

func (e *KindEntry) read(node *jsonfile.Node, s *Settings) error {
	keys := append(s.kindKeys(), key{"public", into(&e.Public, (*jsonfile.Node).Bool)}, key{"options", e.readOptions})
	for _, shared := range s.gameKeys() {
		keys = append(keys, key{shared.name, func(node *jsonfile.Node) error {
			return node.Errorf("this is the same for all rooms of a game; move it out of \"rooms\"")
		}})
	}
	return object(keys...)(node)
}

// readOptions adds default options. A mod's options replace only those of the same name.
func (e *KindEntry) readOptions(node *jsonfile.Node) error {
	members, err := node.Members()
	if e.Options == nil {
		e.Options = map[string]any{}
	}
	for _, member := range members {
		e.Options[member.Key] = member.Value()
	}
	return err
}

func (f *Folder) readKindEntries(rooms *jsonfile.Node) error {
	members, err := rooms.Members()
	errs := []error{err}
	for _, node := range members {
		if !transport.ValidKind(node.Key) {
			errs = append(errs, node.Errorf("%s", KindRule))
			continue
		}
		entry, isKnown := f.KindEntries[node.Key]
		if !isKnown {
			entry = KindEntry{Where: fmt.Sprintf("%s:%d", node.File, node.Line), Public: node.Key == MainKind}
		}
		errs = append(errs, entry.read(node, new(Settings)))
		entry.nodes = append(entry.nodes, node)
		f.KindEntries[node.Key] = entry
	}
	return errors.Join(errs...)
}

// readKindScripts reads rooms/KIND.lua. The folder may also hold files that are meant for other programs.
func (f *Folder) readKindScripts(fsys fs.FS, dir string) error {
	if info, err := fs.Stat(fsys, dir); err == nil && !info.IsDir() {
		return nil
	}
	files, others, err := filetree.Find(fsys, dir, ".lua")
	errs := []error{err}
	f.warn("a script's name ends in .lua", slices.DeleteFunc(others, func(name string) bool {
		return !strings.Contains(strings.ToLower(name), ".lua")
	})...)
	for _, file := range files {
		if !transport.ValidKind(file.Name) {
			f.warn("a kind's script is rooms/KIND.lua, and "+KindRule, file.Path)
			continue
		}
		script, err := f.readScript(fsys, file.Path)
		f.KindScripts[file.Name], errs = append(f.KindScripts[file.Name], script), append(errs, err)
	}
	return errors.Join(errs...)
}
