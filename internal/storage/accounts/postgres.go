package accounts

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// postgresConnections lets ten nodes share PostgreSQL's default of 100 connections.
	postgresConnections = 8
	// schemaLock is the key of an advisory lock. It spells "tickwire".
	schemaLock int64 = 0x7469636b77697265
)

type postgresEngine struct{}

func (postgresEngine) connect(url string, _ bool) (readers, writers *sql.DB, err error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The error quotes the URL, and hides only some of the places for a password. Its cause quotes nothing.
		return nil, nil, errors.Join(errors.New("the URL has an invalid setting"), errors.Unwrap(err))
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return pool, pool, nil
}

// begin has the server end the transaction if this node freezes or is cut off, since other nodes wait for its locks.
func (postgresEngine) begin(ctx context.Context, tx *sql.Tx) (context.Context, error) {
	_, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10s'`)
	return ctx, err
}

// execAll sends all statements in one round trip.
func (postgresEngine) execAll(t *transaction, statements []statement) error {
	var batch pgx.Batch
	for _, s := range statements {
		batch.Queue(s.text, s.args...)
	}
	return t.conn.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(t.ctx, &batch).Close() })
}

func (postgresEngine) lockSchema(t *transaction) error {
	return t.exec(sqlOf(`SELECT pg_advisory_xact_lock($1)`, schemaLock))
}

func (postgresEngine) hasSchemaQuery() string {
	return `SELECT count(*) > 0 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'schema_version'`
}
