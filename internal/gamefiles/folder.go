package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
	"github.com/tickwire/tickwire/scripting/module"
)

// Folder is a game as it was read. Nothing changes it afterwards.
type Folder struct {
	Settings Settings
	Scripts  []Script // the entry points in load order: predicted.lua and game.lua, then each mod's
	// KindScripts holds each kind's rooms/KIND.lua in load order: the game's, then each mod's.
	KindScripts map[string][]Script
	KindEntries map[string]KindEntry

	Assets   *assetfile.Assets
	Images   Images           // a mod's image replaces an earlier image with the same path
	Maps     Maps             // a mod's map or tileset replaces an earlier one with the same name
	Modules  []*module.Module // the game's modules by folder name, then each mod's; no two share a Name
	Warnings []string         // one for each file that is not used; show them to the author
	Digest   Digest

	// These are true if Open could not read all of the scripts, or all of the assets.
	ScriptsMissing, AssetsMissing bool

	all        []Script
	required   map[string]Script // by path below scripts/, without .lua
	nonScripts []string          // the files below scripts/ that are not Lua

	moduleDirs []string // the folder of each entry in Modules
	mapDirs    []string // the folders maps/, in load order
	imageBytes int64    // the size of all Images together
}

// Open reads the game at the root of fsys. An error lists every broken file, by its
// path inside the folder. The label is the folder as the user named it.
//
// If the folder has a game.lua, Open returns what it could read together with the error, so that a check can look
// for further mistakes.
func Open(fsys fs.FS, label string) (*Folder, error) {
	game, err := openLayer(fsys, ".")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	if !game.has(entryPoint) {
		return nil, fmt.Errorf("%s: there is no %s in this folder%s", label, entryPoint, game.entryPointHint())
	}
	f := &Folder{
		Settings: DefaultSettings(label), Assets: new(assetfile.Assets), Images: Images{}, required: map[string]Script{},
		KindScripts: map[string][]Script{}, KindEntries: map[string]KindEntry{},
	}
	err = errors.Join(f.readLayer(game), f.readMods(game))
	f.readMaps(fsys)
	return f, err
}

func (f *Folder) readLayer(l layer) error {
	for _, part := range []string{predictedEntryPoint, "game.json", "scripts", "rooms", "assets", "modules", "mods"} {
		if entry, ok := l.typoFor(part); ok {
			f.warn(fmt.Sprintf("did you mean %q?", part), path.Join(l.dir, entry))
		}
	}
	settingsErr := l.with("game.json", func(name string) error { return f.readSettings(l.fsys, name) })
	scriptsErr := errors.Join(
		f.readEntryPoint(l, predictedEntryPoint),
		f.readEntryPoint(l, entryPoint),
		l.with("scripts", func(dir string) error { return f.readScripts(l.fsys, dir) }),
		l.with("rooms", func(dir string) error { return f.readKindScripts(l.fsys, dir) }),
	)
	assetsErr := l.with("assets", func(dir string) error {
		skipped, err := f.Assets.Read(l.fsys, dir)
		f.Digest.addAssets(l.fsys, dir)
		f.warn("an asset's name ends in .json", skipped...)
		return err
	})
	f.ScriptsMissing = f.ScriptsMissing || scriptsErr != nil
	f.AssetsMissing = f.AssetsMissing || assetsErr != nil
	modulesErr := l.with("modules", func(dir string) error { return f.readModules(l.fsys, dir) })
	imagesErr := l.with("images", func(dir string) error { return f.readImages(l.fsys, dir) })
	for _, name := range l.spellings("maps") {
		f.mapDirs = append(f.mapDirs, path.Join(l.dir, name))
	}
	return errors.Join(settingsErr, scriptsErr, assetsErr, modulesErr, imagesErr)
}

func (f *Folder) readMods(game layer) error {
	return game.with("mods", func(dir string) error {
		mods, err := openLayer(game.fsys, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		var errs []error
		for _, name := range mods.names {
			errs = append(errs, f.readMod(game.fsys, path.Join(dir, name)))
		}
		return errors.Join(errs...)
	})
}

func (f *Folder) readMod(fsys fs.FS, dir string) error {
	if info, err := fs.Stat(fsys, dir); err == nil && !info.IsDir() {
		f.warn("a mod is a folder", dir)
		return nil
	}
	mod, err := openLayer(fsys, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if !mod.hasAnyOf(entryPoint, predictedEntryPoint, "game.json", "scripts", "rooms", "assets", "images", "maps", "modules") {
		f.warn("it has no game.lua, game.json, scripts or assets", dir)
	}
	if mod.hasAnyOf("mods") {
		f.warn("a mod cannot have mods", path.Join(dir, "mods"))
	}
	return f.readLayer(mod)
}

func (f *Folder) warn(reason string, paths ...string) {
	for _, p := range paths {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s is not used: %s", p, reason))
	}
}
