package tickwire

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/internal/server"
	"github.com/tickwire/tickwire/scripting"
)

// ErrNoFolder is the cause when a game cannot be reread because it comes from New,
// or cannot be watched because it does not come from Load.
var ErrNoFolder = server.ErrNoFolder

// Reread reads and compiles the game's files again, and returns a new Game with their present contents, and with
// the Settings, kinds and set-ups of g. If game.json has changed, one of its Warnings says that this needs a restart.
// Rooms may tick meanwhile.
func (g *Game) Reread() (*Game, error) {
	if g.origin == nil {
		return nil, ErrNoFolder
	}
	next, _, err := read(g.origin.fsys, g.origin.name)
	if err != nil {
		return nil, err
	}
	if next.origin.settings != g.origin.settings {
		next.warnings = append(next.warnings, "game.json has changed, which needs a restart; until then the old settings stay")
	}
	next.Settings, next.setups, next.origin, next.rooms = g.Settings, slices.Clone(g.setups), g.origin, g.rooms
	next.kinds = maps.Clone(g.kinds)
	return next, nil
}

// Reload gives a running room the scripts, assets and maps of g, and runs OnLoad. The room must have been made by g,
// or by a game from which g came through Reread. Call Reload between two ticks.
//
// Reload first tries the game in a temporary room of the same kind and options, which prints and logs nothing. The set-ups run for that room too.
// After an error, which lists what is broken or would be lost, the room is as it was.
func (g *Game) Reload(room *Room) error {
	r, err := g.prepareReload(room)
	if err != nil {
		return err
	}
	return r.Apply()
}

// A reload is new code that is ready to be swapped into a room.
type reload struct {
	game *Game
	room *Room
	code *roomCode

	scripts *scripting.Instance
	printed []string // what the scripts' top levels have printed, held back until the reload succeeds
	applied bool

	trial    *Room // the room in which the new code was tried; only its declarations are read, so it may be released
	trialErr error
}

// prepareReload does the part of a reload that does not need the room's state. The room may be ticking.
func (g *Game) prepareReload(room *Room) (r *reload, err error) {
	found, isKnown := g.rooms.Load(room)
	if !isKnown {
		return nil, errors.New("the room has been released, or comes from another game; Reread gives a game that can reload it")
	}
	r = &reload{game: g, room: room, code: found.(*roomCode), trial: room}
	c := room.Config()
	if program := g.programOf(c.Kind); program != nil {
		config := r.code.config
		config.Print = r.print
		if r.scripts, err = program.Prepare(room, config); err != nil {
			return nil, err
		}
	}
	if r.code.game.Load() != g { // If the room already runs this game, it serves as its own trial.
		trial := RoomConfig{Name: c.Name, Kind: c.Kind, Options: c.Options, Created: c.Created, Seed: c.Seed, Clock: c.Clock}
		if r.trial, r.trialErr = g.NewRoom(trial); r.trialErr == nil {
			r.trial.Release()
		}
	}
	return r, nil
}

func (r *reload) print(line string) {
	if !r.applied {
		r.printed = append(r.printed, line)
	} else if printLine := r.code.config.Print; printLine != nil {
		printLine(line)
	}
}

// Apply swaps the new code in. It runs between two ticks.
func (r *reload) Apply() error {
	err := r.check()
	if err == nil {
		err = r.room.Maps().SetFiles(&r.game.maps.Library)
	}
	if err != nil {
		r.Discard()
		return err
	}
	if err := r.swap(); err != nil {
		r.Discard()
		return fmt.Errorf("the room is only partly reloaded, and needs a restart: %w", err)
	}
	r.applied, r.trial = true, nil // The scripts keep r alive for its print method, so r lets go of the trial room.
	for _, line := range r.printed {
		r.print(line)
	}
	r.printed = nil
	r.room.Scripts().FinishReload()
	return nil
}

// check reports why the new code does not fit the room. It includes the components' errors even after a failed
// trial, because where a script and a Go struct disagree only those errors name the script's line.
func (r *reload) check() error {
	err := r.trialErr
	if err == nil {
		err = r.room.Scripts().CheckReload(r.trial.Scripts())
	}
	if r.scripts == nil {
		return err
	}
	return errors.Join(r.scripts.CheckTakeOver(r.code.scripts), err)
}

// swap does in the real room what has already worked in the trial room.
func (r *reload) swap() error {
	if r.scripts == nil {
		return nil
	}
	run := r.code
	err := r.scripts.TakeOver(run.scripts)
	if err == nil && run.game.Load() != r.game {
		err = run.assets.Set(r.room.World(), r.game.assets)
	}
	if err == nil {
		err = r.scripts.Link()
	}
	if err != nil {
		return err
	}
	run.scripts.Close()
	run.scripts = r.scripts
	run.game.Store(r.game)
	r.room.SetKinds(r.game.kindNames())
	return nil
}

// Discard frees code that will not be applied.
func (r *reload) Discard() {
	if r.scripts != nil {
		r.scripts.Close()
	}
}
