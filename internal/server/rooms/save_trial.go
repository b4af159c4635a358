package rooms

import (
	"context"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

// TrySaves restores each save of a store in a room that never ticks and is not saved, and reports the outcome
// for each room. Its own error means that the rooms could not all be tried.
func TrySaves(ctx context.Context, game Game, store saves.Store, report func(room string, outcome error)) error {
	check := saveCheck{game: game, store: store}
	rooms, err := check.rooms()
	if err != nil {
		return err
	}
	for _, room := range rooms {
		if err := ctx.Err(); err != nil {
			return err
		}
		report(room, catchPanic(func() error { return check.try(room) }))
	}
	return nil
}
