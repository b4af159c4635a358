package tickwire

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Kind is a kind of room, such as a lobby or a dungeon. Its rooms have the game's rules and settings, and
// then the kind's own. Get one from Game.Kind.
type Kind struct {
	// Public lets players ask for any room of this kind, as *KIND. It starts out true only for the kind "main".
	Public bool
	// Options are the defaults of Room.Options. A room's own options replace those of the same name.
	Options map[string]any

	overrides []func(*Settings)
	setups    []func(*Room) error
	// namedAt is the place in game.json that names the kind, as long as Go code has not asked for the kind.
	namedAt string
}

// Kind returns the kind of room with this name, and declares it if the game's files do not. Like Setup, call it
// before the game makes rooms.
func (g *Game) Kind(name string) *Kind {
	g.kinds[name] = g.kindOrDefault(name)
	g.kinds[name].namedAt = ""
	return g.kinds[name]
}

// Setup is like Game.Setup, for the rooms of this kind. It runs after the set-ups of the game.
func (k *Kind) Setup(setup func(*Room) error) { k.setups = append(k.setups, setup) }

// Override adds a function that changes a copy of Game.Settings for the rooms of this kind. It runs after the
// changes from game.json, and may run often. It cannot change Name, Plane or PlayersCannotStartRooms.
func (k *Kind) Override(change func(*Settings)) { k.overrides = append(k.overrides, change) }

// SettingsOf returns the settings of the rooms of a kind, which are Game.Settings with the kind's overrides.
func (g *Game) SettingsOf(kind string) Settings { return g.kindOrDefault(kind).settings(g.Settings) }

// KeepsData reports whether the game asks for anything to outlast a room's stop, in any kind of room.
func (g *Game) KeepsData() bool { return g.servedKinds(g.Settings).KeepsData() }

func kindsFrom(entries map[string]gamefiles.KindEntry) map[string]*Kind {
	kinds := map[string]*Kind{}
	for name, entry := range entries {
		kinds[name] = &Kind{Public: entry.Public, Options: maps.Clone(entry.Options), overrides: []func(*Settings){entry.Override}, namedAt: entry.Where}
	}
	return kinds
}

// setUp runs the kind's set-ups, which must not add to the profile.
func (k *Kind) setUp(room *Room) error {
	before := slices.Clone(room.World().ProfileComponents())
	if err := runSetups(room, k.setups); err != nil {
		return err
	}
	for _, c := range room.World().ProfileComponents() {
		if !slices.Contains(before, c) {
			return fmt.Errorf("%s is a profile component, which every kind of room needs; declare it in Game.Setup", c.Name())
		}
	}
	return nil
}

// kindOrDefault also describes a kind that has only a script.
func (g *Game) kindOrDefault(name string) *Kind {
	if kind := g.kinds[name]; kind != nil {
		return kind
	}
	return &Kind{Public: name == gamefiles.MainKind}
}

// kindNames lists the game's kinds: "main", and then the others in order of name.
func (g *Game) kindNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(g.kinds)), maps.Keys(g.programs))
	names = slices.DeleteFunc(names, func(name string) bool { return name == gamefiles.MainKind })
	slices.Sort(names)
	return slices.Insert(slices.Compact(names), 0, gamefiles.MainKind)
}

func (k *Kind) settings(ofGame Settings) Settings {
	for _, change := range k.overrides {
		change(&ofGame)
	}
	return ofGame
}

// options lays a room's own options over the defaults.
func (k *Kind) options(own map[string]any) map[string]any {
	if len(k.Options) == 0 {
		return own
	}
	all := maps.Clone(k.Options)
	maps.Copy(all, own)
	return all
}

func (g *Game) servedKinds(ofGame Settings) gamefiles.Kinds {
	kinds := gamefiles.Kinds{}
	for _, name := range g.kindNames() {
		kind := g.kindOrDefault(name)
		kinds[name] = gamefiles.Kind{Settings: kind.settings(ofGame), Public: kind.Public}
	}
	return kinds
}

// validate finds the mistakes that Go code may have made in the settings, and in those of any kind.
func (g *Game) validate() error {
	if err := gamefiles.Validate(g.Settings); err != nil {
		return err
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(g.kinds)) {
		errs = append(errs, g.validateKind(name, g.kinds[name]))
	}
	return errors.Join(errs...)
}

func (g *Game) validateKind(name string, kind *Kind) error {
	s := kind.settings(g.Settings)
	err := gamefiles.Validate(s)
	switch {
	case kind.namedAt != "" && name != gamefiles.MainKind && g.programs[name] == nil:
		return fmt.Errorf("%s: rooms.%s: there is no rooms/%[2]s.lua%s", kind.namedAt, name, suggest.Hint(name, slices.Sorted(maps.Keys(g.programs))))
	case !transport.ValidKind(name):
		err = errors.New(gamefiles.KindRule)
	case s.Name != g.Settings.Name || s.Plane != g.Settings.Plane || s.PlayersCannotStartRooms != g.Settings.PlayersCannotStartRooms:
		err = errors.New("the settings Name, Plane and PlayersCannotStartRooms are the same for all rooms of a game")
	}
	if err != nil {
		return fmt.Errorf("the kind %.64q: %w", name, err)
	}
	return nil
}

func (g *Game) checkHasKind(name string) error {
	if names := g.kindNames(); !slices.Contains(names, name) {
		return fmt.Errorf("the game has no kind of room %.64q%s; it has %q", name, suggest.Hint(name, names), names)
	}
	return nil
}
