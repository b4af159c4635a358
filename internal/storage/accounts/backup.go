package accounts

import (
	"context"
	"database/sql"
	"errors"

	"modernc.org/sqlite"
)

// Backup copies a SQLite database to a new file, as the database is during the call of whileStill. Every server's
// claims and deliveries wait for that call, though not for the copy.
//
// Saves that whileStill copies fit the backup: none is older than its last delivery, and none has had an entry
// delivered that the backup lacks. A crash could have left the same state.
func (db *DB) Backup(ctx context.Context, path string, whileStill func() error) error {
	if _, isSQLite := db.engine.(sqliteEngine); !isSQLite || db.readers == db.writers {
		return db.named(errors.New("a backup needs a SQLite file that is open for writing"))
	}
	conn, err := db.readers.Conn(ctx)
	if err != nil {
		return db.named(err)
	}
	defer conn.Close()
	snapshot, err := conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return db.named(err)
	}
	defer func() { _ = snapshot.Rollback() }() // It has changed nothing.
	err = db.write(ctx, func(*transaction) error {
		// The first read fixes what the snapshot sees.
		if err := snapshot.QueryRowContext(ctx, selectVersion).Scan(new(int)); err != nil {
			return err
		}
		return whileStill()
	})
	if err != nil {
		return err
	}
	return db.named(conn.Raw(func(source any) error { return copyPages(source.(backupSource), path) }))
}

// backupSource is a connection of the SQLite driver.
type backupSource interface {
	NewBackup(uri string) (*sqlite.Backup, error)
}

func copyPages(source backupSource, path string) error {
	if err := createPrivate(path); err != nil {
		return err
	}
	uri, err := sqliteURI(path)
	if err != nil {
		return err
	}
	backup, err := source.NewBackup(uri)
	if err != nil {
		return err
	}
	const allPages = -1
	_, err = backup.Step(allPages)
	return errors.Join(err, backup.Finish())
}
