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
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/suggest"
)

// dataFlags say where a server keeps its data, as they do for serve.
type dataFlags struct{ folder, database string }

func (a *app) dataCommand() *cobra.Command {
	data := &cobra.Command{
		Use:   "data COMMAND",
		Short: "Show, export, delete and ban accounts, and back up a server",
		Long: "Show, export, delete and ban accounts, and back up a server, also while it runs.\n" +
			"WHO is an account's id, a sign-in's identity, or a player's name.",
		RunE: func(c *cobra.Command, args []string) error {
			var names []string
			for _, command := range c.Commands() {
				names = append(names, command.Name())
			}
			if len(args) == 0 {
				return usagef("data needs one of %s", strings.Join(names, ", "))
			}
			return usagef("unknown command %q for data%s", args[0], suggest.Hint(args[0], names))
		},
	}
	where := &dataFlags{}
	for _, command := range []*cobra.Command{
		a.accountCommand("show", "Print an account with its profile, scores and ban", where, accounts.OpenReadOnly, a.showAccount),
		a.accountCommand("export", "Print everything about an account as JSON", where, accounts.OpenReadOnly, a.exportAccount),
		a.accountCommand("delete", "Delete an account with its profile, scores and ban", where, accounts.Open, a.deleteAccount),
		a.banCommand(where),
		a.accountCommand("unban", "Lift an account's ban", where, accounts.Open, a.unbanAccount),
		a.backupCommand(where),
	} {
		command.Flags().StringVar(&where.folder, "data", "", "the server's data folder `DIR` (default: the game's folder in "+dataRoot+")")
		command.Flags().StringVar(&where.database, "db", "", "the server's database: a PostgreSQL `URL`, or the path of a SQLite file")
		command.Args = cobra.MatchAll(command.Args, refuseEmptyPlaces)
		addCompletions(command)
		data.AddCommand(command)
	}
	return data
}

// refuseEmptyPlaces keeps an unset shell variable from aiming a command at the default folder.
func refuseEmptyPlaces(c *cobra.Command, _ []string) error {
	for _, name := range []string{"data", "db"} {
		if flag := c.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

// dataFolder returns the folder that --data names, or else the one that serve has chosen by itself.
func (a *app) dataFolder(where *dataFlags) (string, error) {
	if where.folder != "" {
		_, err := os.ReadDir(where.folder)
		return where.folder, err
	}
	if a.game != nil {
		return a.dataFolder(&dataFlags{folder: filepath.Join(dataRoot, folderName(a.game.Settings.Name))})
	}
	entries, _ := os.ReadDir(dataRoot) // A missing folder has no games.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	if len(entries) != 1 {
		return "", usagef("name the server's data folder with --data DIR, since %s has the data of %s", dataRoot, counted(len(entries), "game"))
	}
	return filepath.Join(dataRoot, entries[0].Name()), nil
}

type (
	databaseOpener func(ctx context.Context, location string) (*accounts.DB, error)
	accountAction  func(ctx context.Context, db *accounts.DB, record accounts.Record) error
)

// openDatabase opens a database that a server has made. A misspelt path creates nothing.
func (a *app) openDatabase(ctx context.Context, where *dataFlags, open databaseOpener) (*accounts.DB, error) {
	location := where.database
	if location == "" {
		folder, err := a.dataFolder(where)
		if err != nil {
			return nil, err
		}
		if location, err = accounts.Of(folder); err != nil {
			return nil, err
		}
	}
	if err := accounts.Validate(location); err != nil {
		return nil, usagef("--db: %w", err)
	}
	if !accounts.Exists(location) {
		return nil, fmt.Errorf("there is no database at %s; pass the same --data or --db as to serve", location)
	}
	return open(ctx, location)
}

// accountCommand returns a command that does something with one account.
func (a *app) accountCommand(name, help string, where *dataFlags, open databaseOpener, action accountAction) *cobra.Command {
	return &cobra.Command{
		Use:   name + " WHO",
		Short: help,
		Args:  arguments(1, 1, "one account's id, identity or name"),
		RunE: func(c *cobra.Command, args []string) error {
			db, err := a.openDatabase(c.Context(), where, open)
			if err != nil {
				return err
			}
			record, err := findAccount(c.Context(), db, args[0])
			if err == nil {
				err = action(c.Context(), db, record)
			}
			return errors.Join(err, db.Close())
		},
	}
}

func findAccount(ctx context.Context, db *accounts.DB, who string) (accounts.Record, error) {
	found, err := db.Find(ctx, who)
	switch {
	case err != nil:
		return accounts.Record{}, err
	case len(found) == 0:
		return accounts.Record{}, fmt.Errorf("no account has the id, identity or name %q", who)
	case len(found) == 1:
		return db.Record(ctx, found[0])
	}
	var list strings.Builder
	for _, account := range found {
		fmt.Fprintf(&list, "\n%s  seen %s  %s", account.ID, account.Seen.Format(time.RFC3339), printable(cmp.Or(account.Identity, "a guest")))
	}
	return accounts.Record{}, fmt.Errorf("several accounts have the name %q, so give an id; those seen last are:%s", who, &list)
}
