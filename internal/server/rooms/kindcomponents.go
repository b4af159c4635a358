package rooms

import (
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tickwire/tickwire/systems"
)

// kindComponents names the components that only some of a game's kinds of room have. A page in a lobby listens for
// a dungeon's components too, and its client must not take those for misspellings.
type kindComponents struct{ names atomic.Pointer[[]string] }

var errOnlyDeclared = errors.New("the room is not meant to start")

func (k *kindComponents) get() []string { return *k.names.Load() }

// learn declares a room of each kind without starting it. It keeps the names from earlier versions of the game,
// which some rooms may still run. It returns the errors of the kinds whose declarations have failed.
func (k *kindComponents) learn(game Game) kindFailures {
	failures := kindFailures{}
	var names []string
	if old := k.names.Load(); old != nil {
		names = slices.Clone(*old)
	}
	if kinds := game.Kinds(); len(kinds) > 1 {
		counts := map[string]int{}
		count := func(room *systems.Room) error {
			for _, c := range room.World().Components() {
				counts[c.Name()]++
			}
			return errOnlyDeclared
		}
		for kind := range kinds {
			err := catchPanic(func() error {
				_, err := game.NewRoom(RoomConfig{Name: kind, Kind: kind, Print: func(string) {}, Declared: count})
				return err
			})
			if !errors.Is(err, errOnlyDeclared) {
				failures[kind] = err
			}
		}
		for name, n := range counts {
			if n < len(kinds) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	k.names.Store(&names)
	return failures
}

// kindFailures has the error of each kind whose declarations fail.
type kindFailures map[string]error

// log tells the operator. The game is not refused, because a top level may need options that only a real room has.
func (f kindFailures) log(logger *slog.Logger) {
	for _, kind := range slices.Sorted(maps.Keys(f)) {
		logger.Error("a kind of room would not start with its default options", "kind", kind, "cause", f[kind].Error())
	}
}
