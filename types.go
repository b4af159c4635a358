package tickwire

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/gamefiles/typefiles"
)

// Types holds declarations of a game's components and commands, as the text of two files.
type Types struct {
	TypeScript string // what a player's client sees and may send, for the npm package
	Lua        string // for the Lua language server, beside the definitions of the Lua API
}

// Types starts a room of each kind, with its default options, and describes what those rooms declare. A Go
// component that is first used in a later tick is missing, unless a set-up registers it.
func (g *Game) Types() (Types, error) {
	var declared typefiles.Game
	for _, kind := range g.kindNames() {
		room, err := g.NewRoom(RoomConfig{Name: kind, Kind: kind, Print: func(string) {}})
		if err != nil {
			return Types{}, fmt.Errorf("a room of the kind %q does not start: %w", kind, err)
		}
		declared.Add(room.World().Components(), room.Commands())
		room.Release()
	}
	return Types{declared.TypeScript(), declared.Lua()}, nil
}
