package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/internal/parallel"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/suggest"
)

type benchFlags struct {
	ticks, players    int // for a game
	rate              float64
	profile           bool
	room              roomFlags
	entities, threads int // for workloads
	json, list        bool
}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	command := &cobra.Command{
		Use:   "bench [WORKLOAD or GROUP or DIR]",
		Short: "Measure tick throughput",
		Args:  arguments(0, 1, "one workload, group or folder"),
		RunE:  func(c *cobra.Command, args []string) error { return a.bench(c, args, f) },
	}
	if a.game != nil {
		command.Use = "bench [WORKLOAD or GROUP]"
	}
	flags := command.Flags()
	flags.IntVar(&f.ticks, "ticks", 1000, "run a game for `N` ticks")
	flags.IntVar(&f.players, "players", 0, "let `N` players join a game first")
	flags.Float64Var(&f.rate, "rate", 0, "let each player of a game send `N` random commands a second, as bots do")
	flags.BoolVar(&f.profile, "profile", false, "show the Lua lines on which a game's tick spends its time")
	f.room.declare(flags)
	flags.IntVar(&f.entities, "entities", 0, "run workloads with `N` entities instead of their own size")
	flags.IntVar(&f.threads, "threads", 0, "run workloads on `N` threads, and compare that with one")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.BoolVar(&f.list, "list", false, "list the workloads instead of running them")
	return command
}

func (a *app) bench(command *cobra.Command, args []string, f benchFlags) error {
	if err := cmp.Or(atLeast("ticks", f.ticks, 1), atLeast("players", f.players, 0), atLeast("entities", f.entities, 0), atLeast("threads", f.threads, 0)); err != nil {
		return err
	}
	name, given := strings.Join(args, ""), command.Flags().Changed
	workloads, unknown := selectWorkloads(name)
	switch {
	case !f.list && a.namesGame(name, unknown == nil):
		if given("entities") {
			return usagef("--entities is for workloads, not for a game")
		} else if given("threads") {
			return usagef("--threads is for workloads; GOMAXPROCS sets a game's")
		}
		return a.benchGame(command.Context(), args, f)
	case unknown != nil:
		return unknown
	case f.list:
		return printWorkloads(a.stdout, workloads, f.json)
	case given("ticks") || given("players"):
		return usagef("--ticks and --players are for a game, not for workloads")
	case f.profile:
		return usagef("--profile is for a game, not for workloads")
	case slices.ContainsFunc([]string{"rate", "kind", "options", "seed"}, given):
		return usagef("--rate, --kind, --options and --seed are for a game, not for workloads")
	}
	return a.benchWorkloads(command.Context(), name, workloads, f)
}

// namesGame reports whether the argument of bench means a game rather than a workload. If a
// folder has the name of a workload, the argument means the folder only if that contains
// game.lua.
func (a *app) namesGame(name string, isWorkload bool) bool {
	if a.game != nil || name == "" {
		return a.game != nil && name == ""
	}
	if isWorkload {
		name = filepath.Join(name, "game.lua")
	}
	_, err := os.Stat(name)
	return err == nil || !isWorkload && filepath.Base(name) != name
}

// selectWorkloads returns the workload or the group of that name, or all for "".
func selectWorkloads(name string) (selected []benchmarks.Workload, err error) {
	var known []string
	for _, w := range benchmarks.Workloads() {
		if name == "" || name == w.Name || name == w.Group {
			selected = append(selected, w)
		}
		known = append(known, w.Name, w.Group)
	}
	if selected == nil {
		return nil, usagef("%q is not a workload, a group or a folder%s; --list shows the workloads", name, suggest.Hint(name, known))
	}
	return selected, nil
}

// benchWorkloads prints what it has measured even if a workload fails or the run is interrupted.
func (a *app) benchWorkloads(ctx context.Context, name string, workloads []benchmarks.Workload, f benchFlags) error {
	var results []benchmarks.Result
	var errs []error
	for i, w := range workloads {
		a.printLine(fmt.Sprintf("[%d/%d] %s", i+1, len(workloads), w.Name))
		if result, err := benchmarks.Measure(ctx, w, benchmarks.Options{Entities: f.entities, Threads: min(f.threads, parallel.MaxThreads)}); err == nil {
			results = append(results, result)
		} else if errs = append(errs, err); ctx.Err() != nil {
			break
		}
	}
	switch {
	case results == nil:
	case !f.json:
		errs = append(errs, printResults(a.stdout, results))
	case len(workloads) == 1 && name == workloads[0].Name:
		errs = append(errs, printJSON(a.stdout, results[0]))
	default:
		errs = append(errs, printJSON(a.stdout, results))
	}
	return errors.Join(errs...)
}

func (a *app) benchGame(ctx context.Context, args []string, f benchFlags) error {
	config, err := f.room.config()
	if err = cmp.Or(err, checkRate(f.rate)); err != nil {
		return err
	} else if f.rate > 0 && f.players == 0 {
		return usagef("--rate needs --players to send the commands")
	}
	game, err := a.openGame(args)
	if err != nil {
		return err
	}
	config.Print = a.printLine
	room, err := game.NewRoom(config)
	if err != nil {
		return err
	}
	defer room.Release()
	limits := rooms.CommandLimits(game.SettingsOf(room.Config().Kind))
	play := benchmarks.Play{Players: f.players, Ticks: f.ticks, Rate: f.rate, Seed: f.room.seed, Limits: limits}
	result, err := benchmarks.MeasureGame(ctx, room, play)
	if faults := room.Faults().Distinct(); len(faults) > 0 {
		return faults[0] // The error of a failed join is meant for players, and hides the cause.
	}
	if err == nil && f.profile {
		result.Profile, err = profileGame(ctx, game, config, play, result)
	}
	if err != nil {
		return err
	}
	result.Workload = game.Settings.Name
	if f.json {
		return printJSON(a.stdout, result)
	}
	if err := printResults(a.stdout, []benchmarks.Result{result}); err != nil || !f.profile {
		return err
	}
	return printProfile(a.stdout, result.Profile)
}
