package tickwire

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
)

// Settings mirrors game.json. [gamefiles.Settings] describes each field:
//
//	go doc github.com/tickwire/tickwire/internal/gamefiles.Settings
type Settings = gamefiles.Settings

// Limits holds the limits that a game may change. Zero means the default. [gamefiles.Limits] describes each field:
//
//	go doc github.com/tickwire/tickwire/internal/gamefiles.Limits
type Limits = gamefiles.Limits

// Game is what rooms are made from. Once its Settings and set-ups are in place, any number of goroutines may
// make rooms from one game.
type Game struct {
	// Settings starts with the values from game.json. A change applies only to the rooms that are made afterwards.
	Settings Settings

	programs map[string]*scripting.Program               // by kind, for the kinds that have scripts
	shared   *scripting.Program                          // for the other kinds; nil for a game without scripts
	kinds    map[string]*Kind                            // those that game.json or Go code describes
	require  func(name string) (scripting.Source, error) // finds a file in scripts/
	assets   *assetfile.Assets
	images   gamefiles.Images
	maps     gamefiles.Maps
	modules  []*module.Module
	setups   []func(*Room) error
	warnings []string
	digest   gamefiles.Digest

	origin *origin // nil for a game without files
	// rooms maps each *Room that has not been released to its *roomCode. The games that Reread returns share
	// this map.
	rooms *sync.Map
}

// origin is where a game was first read.
type origin struct {
	fsys     fs.FS
	name     string
	onDisk   bool   // name is the folder's path
	settings string // what game.json said; see Game.describeSettings
}

// New returns a game without scripts or asset files. Setup gives it its rules.
func New(name string) *Game {
	game := &Game{Settings: gamefiles.DefaultSettings(name), assets: new(assetfile.Assets), kinds: map[string]*Kind{}, rooms: new(sync.Map)}
	game.Settings.Name = name
	return game
}

// Load reads the game in a folder, with its mods. The error lists every file that
// cannot be read or parsed. The game does not touch the disk again, except in Reread.
func Load(dir string) (*Game, error) {
	fsys, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	game, err := LoadFS(fsys, dir)
	if err == nil {
		game.origin.onDisk = true
	}
	return game, err
}

// LoadFS is like Load, but reads the game at the root of a file system, such as an embed.FS. Messages use name in
// place of the folder's path. It is also the game's name, unless game.json sets another.
func LoadFS(fsys fs.FS, name string) (*Game, error) {
	game, _, err := read(fsys, name)
	if err != nil {
		return nil, err
	}
	return game, nil
}

// Setup adds a function that declares Go components, assets and rules in each new room. Set-ups run in the order
// given, after the scripts' top levels and before asset files are defined, so that Go code and the game's files can
// use each other's components.
//
// Rooms run concurrently, so keep a room's state in variables that are local to the set-up function.
func (g *Game) Setup(setup func(*Room) error) { g.setups = append(g.setups, setup) }

// SetupPredicted is like Setup, for rules that also run on each player's client, for the objects that the player
// owns. Those are the systems, commands and OnTouch handlers that setup declares. Give the same function to the
// game's Go clients, as client.Config.Predicted.
func (g *Game) SetupPredicted(setup func(*systems.Simulation) error) {
	g.Setup(func(room *Room) error {
		return room.DeclarePredicted(func() error { return setup(&room.Simulation) })
	})
}

// Warnings names the files of the game's folder that are not used, and says why. It includes the maps that
// cannot be loaded.
func (g *Game) Warnings() []string {
	warnings := slices.Clone(g.warnings)
	for _, err := range g.maps.Mistakes() {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

func openFolder(dir string) (fs.FS, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder %q: %w", dir, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%q is a file; name the game's folder, such as %q", dir, filepath.Dir(dir))
	}
	return os.DirFS(dir), nil
}

// read loads a game's files, and goes on after mistakes. If the scripts compile, it returns a game even together
// with an error, so that Check can look further.
func read(fsys fs.FS, name string) (*Game, *gamefiles.Folder, error) {
	folder, readErr := gamefiles.Open(fsys, name)
	if folder == nil {
		return nil, nil, readErr
	}
	shared, programs, err := compile(folder)
	if err != nil {
		return nil, folder, errors.Join(readErr, err)
	}
	game := &Game{
		Settings: folder.Settings, assets: folder.Assets, modules: folder.Modules, warnings: folder.Warnings,
		images: folder.Images, maps: folder.Maps, digest: folder.Digest, rooms: new(sync.Map),
		require: finderOf(folder), shared: shared, programs: programs, kinds: kindsFrom(folder.KindEntries),
	}
	game.origin = &origin{fsys: fsys, name: name, settings: game.Settings.Name + game.describeSettings()}
	return game, folder, readErr
}

// compile checks the syntax of every script, so that a mistake in a script that is required late shows before
// players are in the room.
func compile(folder *gamefiles.Folder) (shared *scripting.Program, byKind map[string]*scripting.Program, err error) {
	var errs []error
	for _, script := range folder.AllScripts() {
		errs = append(errs, scripting.CheckSyntax(sourceOf(script)))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, err
	}
	shared, err = scripting.Compile(sourcesOf(folder.Scripts), finderOf(folder))
	byKind = map[string]*scripting.Program{}
	for kind, scripts := range folder.KindScripts {
		if err == nil {
			byKind[kind], err = shared.ForKind(sourcesOf(scripts))
		}
	}
	return shared, byKind, err
}

func finderOf(folder *gamefiles.Folder) func(name string) (scripting.Source, error) {
	return func(name string) (scripting.Source, error) {
		script, err := folder.Require(name)
		return sourceOf(script), err
	}
}

func sourcesOf(scripts []gamefiles.Script) (sources []scripting.Source) {
	for _, script := range scripts {
		sources = append(sources, sourceOf(script))
	}
	return sources
}

func sourceOf(script gamefiles.Script) scripting.Source {
	return scripting.Source{Name: script.Name, Text: script.Source}
}
