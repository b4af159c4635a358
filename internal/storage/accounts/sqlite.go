package accounts

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// sqliteShared has the settings of every connection. The wait for another process's lock is in milliseconds.
	sqliteShared = "_pragma=busy_timeout(10000)"
	// sqliteReader is not mode=ro, which would leave the files of the write-ahead log behind.
	sqliteReader = sqliteShared + "&mode=rw&_pragma=query_only(1)"
	// sqliteWriter syncs each commit: a room forgets what it has delivered, so a power cut must not undo a delivery.
	sqliteWriter = sqliteShared + "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=fullfsync(1)&_pragma=cache_size(-32768)"
	sqliteReaders = 4
)

// sqliteEngine has one connection for writing, so that writers wait in Go's queue and not in SQLite's sleeps.
type sqliteEngine struct{}

func (sqliteEngine) connect(path string, readOnly bool) (readers, writers *sql.DB, err error) {
	switch {
	case path == "": // A database in memory lasts as long as its one connection.
		writers, err = sqlitePool(":memory:", 1)
		return writers, writers, err
	case readOnly:
		_, err = os.Stat(path)
	default:
		err = createPrivate(path)
	}
	if err != nil {
		return nil, nil, err
	}
	uri, err := sqliteURI(path)
	if err != nil {
		return nil, nil, err
	}
	if readers, err = sqlitePool(uri+"?"+sqliteReader, sqliteReaders); err != nil || readOnly {
		return readers, readers, err
	}
	if writers, err = sqlitePool(uri+"?"+sqliteWriter, 1); err != nil {
		return nil, nil, errors.Join(err, readers.Close())
	}
	if err = connectWriter(writers); err != nil {
		return nil, nil, errors.Join(err, readers.Close(), writers.Close())
	}
	return readers, writers, nil
}

// connectWriter makes the first connection, which switches a new file to the write-ahead log. If two programs do
// that at once, each would wait for the other, so SQLite fails one of them without regard for the busy timeout.
func connectWriter(writers *sql.DB) error {
	for deadline := time.Now().Add(timeout); ; time.Sleep(5 * time.Millisecond) {
		err := writers.Ping()
		failure, isSQLite := errors.AsType[*sqlite.Error](err)
		if !isSQLite || failure.Code() != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func sqlitePool(source string, size int) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", source)
	if err == nil {
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
	}
	return pool, err
}

// sqliteURI escapes a path, in which the driver would take a question mark for the start of settings.
func sqliteURI(path string) (string, error) {
	path, err := filepath.Abs(path)
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return uri.String(), err
}

// createPrivate makes an empty file that only its owner can read, unless the file exists. SQLite would let everyone
// read it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// begin drops the context's end, for which the driver would start a goroutine with each statement. The transaction
// still rolls back when the context ends.
func (sqliteEngine) begin(ctx context.Context, _ *sql.Tx) (context.Context, error) {
	return context.WithoutCancel(ctx), nil
}

// execAll parses each text only once. The end of the transaction closes the prepared statements.
func (sqliteEngine) execAll(t *transaction, statements []statement) (err error) {
	prepared := map[string]*sql.Stmt{}
	for _, s := range statements {
		if prepared[s.text] == nil {
			if prepared[s.text], err = t.tx.PrepareContext(t.ctx, s.text); err != nil {
				return err
			}
		}
		if _, err := prepared[s.text].ExecContext(t.ctx, s.args...); err != nil {
			return err
		}
	}
	return nil
}

// lockSchema has nothing to do, since every transaction begins by locking the whole file.
func (sqliteEngine) lockSchema(*transaction) error { return nil }

func (sqliteEngine) hasSchemaQuery() string {
	return `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'schema_version'`
}
