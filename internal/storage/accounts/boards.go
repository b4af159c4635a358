package accounts

import (
	"context"
	"fmt"

	"github.com/tickwire/tickwire/systems/outbox"
)

// MaxRank is how many rows of a board have a rank.
const MaxRank = 10_000

// maxScore keeps a sum from overflowing, which is an error in PostgreSQL.
const maxScore = 1e307

// A Row is an account's place on a board.
type Row struct {
	Account, Name string // Name is the player's when it last submitted a score
	Score         float64
}

// Top returns the first rows of a board, best first, and at most MaxRank. Of equal scores, the one that was reached
// first leads.
func (db *DB) Top(ctx context.Context, board string, limit int) (rows []Row, err error) {
	board, order := textKey(board), `score DESC, tie_order DESC, account DESC`
	err = db.each(ctx, sqlOf(`SELECT board FROM ascending_boards WHERE board = $1`, board), []any{new(string)},
		func() { order = `score, tie_order, account` })
	if err != nil {
		return nil, err
	}
	var row Row
	err = db.each(ctx, sqlOf(fmt.Sprintf(`SELECT account, name, score FROM scores WHERE board = $1 ORDER BY %s LIMIT %d`, order, max(0, min(limit, MaxRank))), board),
		[]any{&row.Account, &row.Name, &row.Score}, func() { rows = append(rows, row) })
	return rows, err
}

// setDirection says whether a board ranks the lowest score first.
func setDirection(board string, ascending bool) statement {
	if ascending {
		return sqlOf(`INSERT INTO ascending_boards (board) VALUES ($1) ON CONFLICT DO NOTHING`, board)
	}
	return sqlOf(`DELETE FROM ascending_boards WHERE board = $1`, board)
}

// upsertScore has the statement for each mode.
var upsertScore = [...]string{
	outbox.Best:   upsertWith(`CASE WHEN excluded.score > scores.score THEN excluded.score ELSE scores.score END`),
	outbox.Lowest: upsertWith(`CASE WHEN excluded.score < scores.score THEN excluded.score ELSE scores.score END`),
	outbox.Last:   upsertWith(`excluded.score`),
	outbox.Sum: upsertWith(fmt.Sprintf(
		`CASE WHEN abs(scores.score + excluded.score) <= %g THEN scores.score + excluded.score ELSE scores.score END`, maxScore)),
}

// upsertWith returns a statement that stores a first score, or else sets the score to an expression. The column
// tie_order is the time at which the score was reached, negated on a board that is read backwards.
func upsertWith(expression string) string {
	return fmt.Sprintf(`INSERT INTO scores (account, board, name, score, tie_order)
		SELECT id, $2, name, CAST($3 AS DOUBLE PRECISION), $4 * (SELECT 2 * count(*) - 1 FROM ascending_boards WHERE board = $2)
		FROM accounts WHERE id = $1 AND NOT deleted
		ON CONFLICT (account, board) DO UPDATE SET name = excluded.name, score = %[1]s,
			tie_order = CASE WHEN %[1]s = scores.score THEN scores.tie_order ELSE excluded.tie_order END`, expression)
}

// submit stores a score of an account that exists.
func submit(s outbox.Score, reachedAt int64) statement {
	return sqlOf(upsertScore[s.Mode], textKey(s.Account), textKey(s.Board), max(-maxScore, min(s.Score, maxScore)), reachedAt)
}
