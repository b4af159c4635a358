package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/scripting/module"
)

func (a *app) checkCommand() *cobra.Command {
	var folder, database string
	command := a.takesFolder(&cobra.Command{
		Use:   "check",
		Short: "Find the mistakes in a game or a module without running a server",
		RunE: func(c *cobra.Command, args []string) error {
			if flags := c.Flags(); flags.Changed("data") && folder == "" || flags.Changed("db") && database == "" {
				return usagef("--data and --db cannot be empty")
			}
			return a.check(c.Context(), args, folder, database)
		},
	}, 1, " DIR")
	command.Flags().StringVar(&folder, "data", "", "also try every save and profile in the data folder `DIR`, and change nothing")
	command.Flags().StringVar(&database, "db", "", "also try every profile in this database: a PostgreSQL `URL`, or the path of a SQLite file")
	return command
}

func (a *app) check(ctx context.Context, args []string, folder, database string) (err error) {
	hasData := folder != "" || database != ""
	if a.game == nil && isModule(args[0]) {
		if hasData {
			return usagef("--data and --db are for a game, and %s is a module", args[0])
		}
		return a.checkModule(args[0])
	}
	var report tickwire.Report
	if a.game != nil {
		report, err = a.game.Check(ctx)
	} else {
		report, err = tickwire.Check(ctx, args[0])
	}
	a.printWarnings(report.Warnings)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		return withCount(err)
	}
	if hasData {
		if err := a.checkData(ctx, args, folder, database); err != nil {
			return err
		}
	}
	for _, note := range report.Notes {
		fmt.Fprintln(a.stdout, printable(note))
	}
	if report.Modules > 0 {
		fmt.Fprintf(a.stdout, "the game has %s\n", counted(report.Modules, "module"))
	}
	_, err = fmt.Fprintf(a.stdout, "ok: %s, %s, %s and %s; ran %s\n",
		counted(report.Components, "component"), counted(report.Assets, "asset"),
		counted(report.Systems, "system"), counted(report.Commands, "command"), counted(report.Ticks, "tick"))
	return err
}

// checkData tries a game that has passed its own check on a server's saves and profiles.
func (a *app) checkData(ctx context.Context, args []string, folder, database string) (err error) {
	game := a.game
	if game == nil {
		if game, err = tickwire.Load(args[0]); err != nil {
			return err
		}
	}
	tried, err := game.CheckData(ctx, folder, database)
	if err != nil && ctx.Err() == nil {
		return withCount(err)
	} else if err != nil {
		return ctx.Err()
	}
	_, err = fmt.Fprintf(a.stdout, "the game opens %s and %s whole\n", counted(tried.Saves, "save"), counted(tried.Profiles, "profile"))
	return err
}

// isModule reports whether a folder holds a module rather than a game. It also recognizes a
// module whose module.json is misnamed or missing, so that the error is about that file and
// not about game.lua.
func isModule(dir string) bool {
	entries, _ := os.ReadDir(dir) // the game's check reports an unreadable folder
	_, err := os.Stat(filepath.Join(dir, module.MainFile))
	found := err == nil
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if strings.HasPrefix(name, "game.lua") || name == "game.json" {
			return false
		}
		found = found || strings.HasPrefix(name, "module.json")
	}
	return found
}

func (a *app) checkModule(dir string) error {
	m, err := module.Load(dir)
	if err != nil {
		return withCount(err)
	}
	warnings, err := m.Check()
	a.printWarnings(append(warnings, m.Warnings...))
	if err != nil {
		return withCount(err)
	}
	kind := "module"
	if m.IsReflex {
		kind = "Reflex module"
	}
	_, err = fmt.Fprintf(a.stdout, "ok: the %s %q has %s, %s and %s\n", kind, m.Name,
		counted(len(m.Files()), "file"), counted(len(m.Settings), "setting"), counted(len(m.Actions), "action"))
	return err
}

func withCount(err error) error {
	return errors.Join(err, fmt.Errorf("found %s", counted(len(flatten(err)), "mistake")))
}
