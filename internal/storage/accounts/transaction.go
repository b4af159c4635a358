package accounts

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A statement is SQL with the values of its parameters.
type statement struct {
	text string
	args []any
}

func sqlOf(text string, args ...any) statement { return statement{text, args} }

// A transaction is the open transaction of one write.
type transaction struct {
	ctx    context.Context
	conn   *sql.Conn
	tx     *sql.Tx
	engine engine
	now    time.Time
}

func (t *transaction) exec(statements ...statement) error { return t.engine.execAll(t, statements) }

// row scans the first row of a query into the targets, and reports whether there was a row.
func (t *transaction) row(query statement, targets ...any) (found bool, err error) {
	err = t.tx.QueryRowContext(t.ctx, query.text, query.args...).Scan(targets...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// changes runs a statement, and reports whether it changed a row.
func (t *transaction) changes(s statement) (bool, error) {
	result, err := t.tx.ExecContext(t.ctx, s.text, s.args...)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

// maxText keeps a board's name and a player's name within the 2,704 bytes of an entry in a PostgreSQL index.
const maxText = 1024

// text makes any string storable. PostgreSQL refuses NUL and bad UTF-8, and would refuse the same delivery for ever.
func text(s string) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", "\uFFFD"), "\uFFFD")
	if len(s) > maxText {
		return strings.ToValidUTF8(s[:maxText], "")
	}
	return s
}

// textKey is like text, and keeps different strings apart.
func textKey(s string) string {
	if stored := text(s); stored != s {
		hash := sha256.Sum256([]byte(s))
		return fmt.Sprintf("%s#%x", stored, hash[:8])
	}
	return s
}
