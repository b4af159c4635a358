package accounts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// timeout ends an operation on a database that has stopped answering, so that the caller can try again.
const timeout = 15 * time.Second

// DB is an open database. It is safe for concurrent use, and works again by itself after the database has been down.
type DB struct {
	name             string // for errors
	readers, writers *sql.DB
	engine           engine
	group            *groupCommit // nil for PostgreSQL, whose transactions run side by side
	now              func() time.Time
}

// An engine is what differs between SQLite and PostgreSQL.
type engine interface {
	// connect returns the pools of connections for reading and for writing, which may be the same pool.
	connect(location string, readOnly bool) (readers, writers *sql.DB, err error)
	// begin prepares a new transaction, and returns the context for its statements.
	begin(ctx context.Context, tx *sql.Tx) (context.Context, error)
	// execAll runs statements in order, in the fastest way that the engine has.
	execAll(t *transaction, statements []statement) error
	// lockSchema keeps other servers from changing the tables until the transaction ends.
	lockSchema(t *transaction) error
	// hasSchemaQuery selects whether the table schema_version exists.
	hasSchemaQuery() string
}

// Open opens the database at a location, which [Validate] describes. It creates the tables, or brings them up to date.
func Open(ctx context.Context, location string) (*DB, error) {
	return open(ctx, location, false)
}

// OpenReadOnly opens a database that exists, and changes nothing in it.
func OpenReadOnly(ctx context.Context, location string) (*DB, error) {
	return open(ctx, location, true)
}

func open(ctx context.Context, location string, readOnly bool) (*DB, error) {
	err := Validate(location)
	if err != nil {
		return nil, err
	}
	db := &DB{name: Describe(location), engine: postgresEngine{}, now: time.Now}
	if !IsPostgres(location) {
		db.engine, db.group = sqliteEngine{}, &groupCommit{transact: db.transact, turn: make(chan struct{}, 1)}
	}
	if db.readers, db.writers, err = db.engine.connect(location, readOnly); err != nil {
		return nil, db.named(err)
	}
	if readOnly {
		err = db.checkVersion(ctx)
	} else {
		err = db.migrate(ctx, migrations)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close waits for the operations that are running, and closes the database.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writers.Close()) }

func (db *DB) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database %s: %w", db.name, err)
}

// each runs a query outside any transaction. For each row it scans the columns into their targets, and calls visit.
func (db *DB) each(ctx context.Context, query statement, targets []any, visit func()) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rows, err := db.readers.QueryContext(ctx, query.text, query.args...)
	if err != nil {
		return db.named(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return db.named(err)
		}
		visit()
	}
	return db.named(rows.Err())
}

// write runs work in a transaction, which it commits unless work fails. It may run work more than once.
func (db *DB) write(ctx context.Context, work func(*transaction) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if db.group != nil {
		return db.named(db.group.write(ctx, work))
	}
	return db.named(db.transact(ctx, work))
}

// exec runs statements in one transaction.
func (db *DB) exec(ctx context.Context, statements ...statement) error {
	return db.write(ctx, func(t *transaction) error { return t.exec(statements...) })
}

func (db *DB) transact(ctx context.Context, work func(*transaction) error) error {
	conn, err := db.writers.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	t := &transaction{conn: conn, engine: db.engine, now: db.now()}
	if t.tx, err = conn.BeginTx(ctx, nil); err != nil {
		return err
	}
	defer func() { _ = t.tx.Rollback() }() // This does nothing after a commit.
	if t.ctx, err = db.engine.begin(ctx, t.tx); err != nil {
		return err
	}
	if err := work(t); err != nil {
		return err
	}
	return t.tx.Commit()
}
