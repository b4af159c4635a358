package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/storage/recording"
)

type replayFlags struct {
	game     []string // the folder, if one is named
	lastTick uint64
	dump     bool
}

// toTheEnd is the value of lastTick when --ticks is not given.
const toTheEnd = math.MaxUint64

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	var game string
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a recording again and verify it",
		Args:  arguments(1, 1, "one recording"),
	}
	flags := command.Flags()
	if a.game == nil {
		flags.StringVar(&game, "game", "", "the game is in `DIR` (default snake)")
	}
	flags.Uint64Var(&f.lastTick, "ticks", 0, "stop after the room's tick `N` (default the last)")
	flags.BoolVar(&f.dump, "dump", false, "print the final world as JSON")
	command.RunE = func(c *cobra.Command, args []string) error {
		if flags.Changed("game") {
			f.game = []string{game}
		}
		if !flags.Changed("ticks") {
			f.lastTick = toTheEnd
		}
		return a.replay(c.Context(), args[0], f)
	}
	return command
}

func (a *app) replay(ctx context.Context, path string, f replayFlags) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%q is a folder; name a recording in it, such as main.replay", path)
	}
	replay, err := recording.Open(bufio.NewReader(file))
	if errors.Is(err, recording.ErrCut) && !f.dump {
		a.printLine(fmt.Sprintf("warning: %s: %v before its start, so there is nothing to verify", path, err))
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	room, err := a.recordedRoom(replay.Header, f.game)
	if err != nil {
		return err
	}
	defer room.Release()
	first := room.Now().Number
	if f.lastTick < first {
		return usagef("--ticks %d: %s is of a restored room, and starts at tick %d", f.lastTick, path, first)
	}

	show, finish := a.replayProgress(file)
	for err = replay.Begin(room); err == nil && room.Now().Number < f.lastTick; {
		err = cmp.Or(replay.Step(), ctx.Err())
		show(replay.BytesRead())
	}
	finish()
	return a.reportReplay(path, f, room, first, err)
}

// reportReplay prints the outcome of a replay that began at the tick first and ended with err.
func (a *app) reportReplay(path string, f replayFlags, room *tickwire.Room, first uint64, err error) error {
	last := room.Now().Number
	_, differs := errors.AsType[*recording.Difference](err)
	switch {
	case differs && f.dump:
		return errors.Join(fmt.Errorf("%s: %w", path, err), a.dumpRoom(room))
	case differs:
		return fmt.Errorf("%s: %w", path, err)
	case errors.Is(err, recording.ErrCut):
		a.printLine(fmt.Sprintf("warning: %s: %v after tick %d", path, err, last))
	case errors.Is(err, io.EOF):
		if f.lastTick != toTheEnd {
			a.printLine(fmt.Sprintf("warning: %s: the recording ends at tick %d", path, last))
		}
	case err != nil:
		return fmt.Errorf("%s: after tick %d: %w", path, last, err)
	}
	if f.dump {
		return a.dumpRoom(room)
	}
	_, err = fmt.Fprintf(a.stdout, "verified %s, up to tick %d; entities: %d\n", counted(int(last-first), "tick"), last, room.World().Len())
	return err
}

// recordedRoom makes the room that a recording starts from. It warns if the game or the build differs from the
// recording's, since the room may then run differently.
func (a *app) recordedRoom(h recording.Header, folder []string) (*tickwire.Room, error) {
	game, err := a.openGame(folder)
	if err != nil {
		return nil, err
	}
	if game.Hash() != h.GameHash {
		warning := fmt.Sprintf("warning: the scripts, assets or settings of %q are not those of the recorded game, %.64q", game.Settings.Name, h.GameName)
		if a.game == nil && folder == nil {
			warning += "; name its folder with --game"
		}
		a.printLine(warning)
	}
	if build := buildinfo.This(); build != h.Build {
		a.printLine(fmt.Sprintf("warning: the recording is from the build %.200q, and this is %q", h.Build, build))
	}
	return game.NewRoom(tickwire.RoomConfig{
		Name: h.Room, Seed: h.Seed, Clock: func() time.Time { return h.Time }, State: h.State, AllowDataLoss: h.AllowDataLoss,
		Kind: h.Kind, Options: h.Options, Created: h.Created, Nonce: h.Nonce,
		Logger: a.logger(), Print: a.printLine,
	})
}

// replayProgress draws a bar on a terminal.
func (a *app) replayProgress(file *os.File) (show func(bytesRead int64), finish func()) {
	info, err := file.Stat()
	if !a.interactive || err != nil || info.Size() == 0 {
		return func(int64) {}, func() {}
	}
	bar := progressbar.NewOptions64(info.Size()+1, progressbar.OptionSetWriter(a.stderr),
		progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
	// A bar that cannot be drawn is no reason to stop the run.
	return func(bytesRead int64) { _ = bar.Set64(min(bytesRead, info.Size())) }, func() { _ = bar.Finish() }
}
