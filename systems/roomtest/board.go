package roomtest

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/systems/outbox"
)

// Row is one account's place on a leaderboard.
type Row struct {
	Account, Name string
	Score         float64
}

// A board is a leaderboard. Of two equal scores, the one that was reached first comes first.
type board struct{ rows []Row }

// Board returns the rows of a leaderboard, best first.
func (s *Server) Board(name string) []Row {
	if b := s.boards[name]; b != nil {
		return slices.Clone(b.rows)
	}
	return nil
}

func (s *Server) submit(score outbox.Score) {
	b := cmp.Or(s.boards[score.Board], new(board))
	s.boards[score.Board] = b
	row := Row{score.Account, score.Name, score.Score}
	if i := slices.IndexFunc(b.rows, func(r Row) bool { return r.Account == row.Account }); i >= 0 {
		if row.Score = combine(b.rows[i].Score, score); row.Score == b.rows[i].Score {
			b.rows[i] = row
			return
		}
		b.rows = slices.Delete(b.rows, i, i+1)
	}
	b.rows = append(b.rows, row)
	slices.SortStableFunc(b.rows, func(x, y Row) int {
		if score.Mode == outbox.Lowest {
			return cmp.Compare(x.Score, y.Score)
		}
		return cmp.Compare(y.Score, x.Score)
	})
}

func combine(earlier float64, score outbox.Score) float64 {
	switch score.Mode {
	case outbox.Best:
		return max(earlier, score.Score)
	case outbox.Lowest:
		return min(earlier, score.Score)
	case outbox.Sum:
		return earlier + score.Score
	}
	return score.Score
}

// standings also works on a nil board, which has no rows.
func (b *board) standings() outbox.Standings {
	s := outbox.Standings{Ranks: map[string]int{}}
	if b != nil {
		for i, row := range b.rows {
			s.Names, s.Scores, s.Ranks[row.Account] = append(s.Names, row.Name), append(s.Scores, row.Score), i+1
		}
	}
	return s
}
