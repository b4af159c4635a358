package rooms

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tickwire/tickwire/systems"
)

var errOnlyDeclared = errors.New("only the declarations were wanted")

// tryKinds runs the top levels of each kind that has no running room, and logs their errors. It refuses nothing,
// because a top level may need options that only a real room has.
func (s *Set) tryKinds(game Game) {
	isRunning := map[string]bool{mainKind: true}
	for _, room := range s.List() {
		isRunning[room.Kind] = true
	}
	for _, kind := range slices.Sorted(maps.Keys(game.Kinds())) {
		if isRunning[kind] {
			continue
		}
		err := catchPanic(func() error {
			_, err := game.NewRoom(RoomConfig{
				Name: kind, Kind: kind, Clock: time.Now, Print: func(string) {},
				Declared: func(*systems.Room) error { return errOnlyDeclared },
			})
			return err
		})
		if !errors.Is(err, errOnlyDeclared) {
			s.config.Logger.Error("a kind of room would not start with its default options", "kind", kind, "cause", err.Error())
		}
	}
}
