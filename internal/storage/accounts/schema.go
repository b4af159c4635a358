package accounts

import (
	"context"
	"errors"
	"fmt"
)

// ErrNewer is the cause when a later version of Tickwire has changed the tables.
var ErrNewer = errors.New("it was written by a later version of Tickwire")

// migrations has the statements that lead to each version of the schema, from version 1. A released version never
// changes. docs/profiles.md describes the tables. Times are Unix milliseconds.
var migrations = [][]string{{
	`CREATE TABLE accounts (
		id TEXT PRIMARY KEY,
		identity TEXT NOT NULL DEFAULT '',
		name TEXT NOT NULL,
		created_at BIGINT NOT NULL,
		seen_at BIGINT NOT NULL,
		deleted BOOLEAN NOT NULL DEFAULT FALSE,
		profile BYTEA)`,
	// Saves write their profiles to this small table. In accounts, each would change a page of its own.
	`CREATE TABLE holds (
		account TEXT PRIMARY KEY,
		room TEXT NOT NULL,
		token TEXT NOT NULL,
		wanted BOOLEAN NOT NULL DEFAULT FALSE,
		tick BIGINT NOT NULL DEFAULT 0,
		profile BYTEA)`,
	`CREATE INDEX holds_by_room ON holds (room)`,
	`CREATE INDEX holds_wanted ON holds (account) WHERE wanted`,
	`CREATE TABLE logins (id TEXT PRIMARY KEY, account TEXT NOT NULL)`,
	`CREATE TABLE profile_copies (
		account TEXT NOT NULL,
		checksum TEXT NOT NULL,
		kept_at BIGINT NOT NULL,
		profile BYTEA NOT NULL,
		PRIMARY KEY (account, checksum))`,
	`CREATE TABLE bans (account TEXT PRIMARY KEY, reason TEXT NOT NULL, ends_at BIGINT, revision BIGINT NOT NULL)`,
	`CREATE INDEX bans_changed ON bans (revision)`,
	`CREATE TABLE ban_counter (revision BIGINT NOT NULL)`,
	`INSERT INTO ban_counter VALUES (0)`,
	`CREATE TABLE scores (
		account TEXT NOT NULL,
		board TEXT NOT NULL,
		name TEXT NOT NULL,
		score DOUBLE PRECISION NOT NULL,
		tie_order BIGINT NOT NULL,
		PRIMARY KEY (account, board))`,
	`CREATE INDEX scores_ranked ON scores (board, score, tie_order, account, name)`,
	`CREATE TABLE ascending_boards (board TEXT PRIMARY KEY)`,
	`CREATE TABLE deliveries (
		room TEXT NOT NULL,
		run BIGINT NOT NULL,
		number BIGINT NOT NULL,
		settled_at BIGINT,
		PRIMARY KEY (room, run))`,
	`CREATE INDEX deliveries_settled ON deliveries (settled_at)`,
	`CREATE TABLE owner (game TEXT NOT NULL, saves TEXT NOT NULL, key_hash TEXT NOT NULL)`,
}}

const selectVersion = `SELECT version FROM schema_version`

// migrate brings the tables to the last of the versions, whole or not at all.
func (db *DB) migrate(ctx context.Context, versions [][]string) error {
	// A migration of large tables may well take longer than the timeout of other writes.
	return db.named(db.transact(ctx, func(t *transaction) error {
		if err := db.engine.lockSchema(t); err != nil {
			return err
		}
		if err := t.exec(sqlOf(`CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)`)); err != nil {
			return err
		}
		var version int
		if _, err := t.row(sqlOf(selectVersion), &version); err != nil || version == len(versions) {
			return err
		}
		if version < 0 || version > len(versions) {
			return newerSchema(version)
		}
		for _, step := range versions[version:] {
			version++
			for _, text := range step {
				if err := t.exec(sqlOf(text)); err != nil {
					return fmt.Errorf("making version %d of the tables: %w", version, err)
				}
			}
		}
		return t.exec(sqlOf(`DELETE FROM schema_version`), sqlOf(`INSERT INTO schema_version VALUES ($1)`, version))
	}))
}

// checkVersion fails unless the tables are those of this version.
func (db *DB) checkVersion(ctx context.Context) error {
	var hasSchema bool
	var version int
	err := db.each(ctx, sqlOf(db.engine.hasSchemaQuery()), []any{&hasSchema}, func() {})
	if err == nil && hasSchema {
		err = db.each(ctx, sqlOf(selectVersion), []any{&version}, func() {})
	}
	switch {
	case err != nil || version == len(migrations):
		return err
	case version > len(migrations):
		return db.named(newerSchema(version))
	}
	return db.named(fmt.Errorf("it does not have version %d of Tickwire's tables; a server sets them up when it opens the database", len(migrations)))
}

func newerSchema(version int) error {
	return fmt.Errorf("%w: its tables have version %d, and this program knows %d", ErrNewer, version, len(migrations))
}
