package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/storage/saves"
)

func (a *app) backupCommand(where *dataFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "backup DIR",
		Short: "Copy a server's saves and SQLite database, which fit each other, to a new folder",
		Args:  arguments(1, 1, "the name of one new folder"),
		RunE: func(c *cobra.Command, args []string) error {
			return a.backUp(c.Context(), where, filepath.Clean(args[0]))
		},
	}
}

// backUp builds the backup under another name, so that a folder with the final name is always whole.
func (a *app) backUp(ctx context.Context, where *dataFlags, to string) error {
	if accounts.IsPostgres(where.database) {
		return usagef("backup copies only SQLite; for PostgreSQL, stop the servers, and then run pg_dump and copy the saves")
	}
	from, err := a.dataFolder(where)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists already; name a new folder", to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(to), filepath.Base(to)+".unfinished-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }() // After a success there is no such folder.

	// The first update copies most of the bytes, while the server's writes do not wait.
	folder, what := saves.NewFolderCopy(from, draft), "the saves"
	if err := folder.Update(); err != nil {
		return err
	}
	if own, err := accounts.Of(from); err != nil || where.database != "" || accounts.Exists(own) {
		db, err := a.openDatabase(ctx, where, accounts.Open)
		if err != nil {
			return err
		}
		if err := errors.Join(db.Backup(ctx, accounts.In(draft), folder.Update), db.Close()); err != nil {
			return err
		}
		what += " and the database"
	}
	if copied, _ := os.ReadDir(draft); len(copied) == 0 {
		return fmt.Errorf("%s has no saves and no database; pass the same --data as to serve", from)
	}
	if err := folder.Finish(to); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "copied %s to %s\n", what, printable(to))
	return err
}
