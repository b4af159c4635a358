package boards

import (
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/systems/outbox"
)

// A table is the result of one query. It never changes, so all rooms share it.
type table struct {
	limit int // the number of rows that were asked for
	rows  []accounts.Row
	ranks map[string]int // by account, from 1
}

func newTable(rows []accounts.Row, limit int) *table {
	t := &table{limit: limit, rows: rows, ranks: make(map[string]int, len(rows))}
	for i, row := range rows {
		t.ranks[row.Account] = i + 1
	}
	return t
}

// standings returns the part of the table that a room wants.
func (t *table) standings(wanted outbox.Board) outbox.Standings {
	shown := t.rows[:min(wanted.Size, len(t.rows))]
	s := outbox.Standings{Names: make([]string, len(shown)), Scores: make([]float64, len(shown)), Ranks: map[string]int{}}
	for i, row := range shown {
		s.Names[i], s.Scores[i] = row.Name, row.Score
	}
	for _, account := range wanted.Accounts {
		if rank, isRanked := t.ranks[account]; isRanked {
			s.Ranks[account] = rank
		}
	}
	return s
}
