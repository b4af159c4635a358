package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/examples"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/systems"
)

// takesFolder makes a command take the folder of a game as its argument, unless the program has its own game. The
// folder is optional if least is 0.
func (a *app) takesFolder(command *cobra.Command, least int, usage string) *cobra.Command {
	if a.game != nil {
		command.Args = arguments(0, 0, "no folder, since the game is part of this program")
	} else {
		command.Use += usage
		command.Args = arguments(least, 1, "the folder of one game")
	}
	return command
}

// openGame returns the game that is built into the program. Without such a game it loads the folder that args names
// or, if args is empty, the embedded example game snake. It prints the game's warnings.
func (a *app) openGame(args []string) (game *tickwire.Game, err error) {
	switch {
	case a.game != nil:
		game = a.game
	case len(args) > 0:
		game, err = tickwire.Load(args[0])
	default:
		game, err = tickwire.LoadFS(examples.Snake(), "snake")
	}
	if err == nil {
		a.printWarnings(game.Warnings())
	}
	return game, err
}

// joinPlayers adds players named player1, player2 and so on to a room.
func joinPlayers(room *tickwire.Room, count int) (players []ecs.Entity, err error) {
	for n := 1; n <= count; n++ {
		player, err := room.Join(systems.Applicant{Name: fmt.Sprint("player", n), Options: map[string]any{}})
		if faults := room.Faults().Distinct(); len(faults) > 0 {
			return nil, faults[0] // The error of Join is meant for players, and hides the cause.
		}
		if err != nil {
			return nil, fmt.Errorf("player %d was turned away: %w", n, err)
		}
		players = append(players, player)
	}
	return players, nil
}

func (a *app) dumpRoom(room *tickwire.Room) error {
	return dump.Write(printableJSON{a.stdout}, room.World(), room.Now().Number, nil)
}
