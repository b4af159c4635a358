package systems

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/outbox"
)

const (
	maxNameBytes = 64   // of a board
	maxBoardRows = 1000 // that one Leaderboard shows
)

// leaderboards submits scores, and fills the Leaderboard components with what the server brings back.
type leaderboards struct {
	sim     *Simulation
	roster  *roster
	queue   *outboxQueue
	objects *ecs.Query // those with a Leaderboard; nil until a server asks
}

// SubmitScore gives a player's account a score on a board, which all rooms share. The mode says how it combines with
// the account's earlier scores. The score counts once the room's next save is stored.
func (l *leaderboards) SubmitScore(board string, player ecs.Entity, score float64, mode outbox.Mode) error {
	p, err := l.roster.byEntity[player], cmp.Or(checkBoardName(board), l.queue.checkSpace())
	switch {
	case err != nil:
	case p == nil:
		err = errNotPlayer
	case math.IsNaN(score) || math.IsInf(score, 0):
		err = fmt.Errorf("a score must be a finite number, not %v", score)
	case mode > outbox.Last:
		err = fmt.Errorf("there is no mode %d", uint8(mode))
	default:
		l.queue.add(outbox.Score{Board: board, Account: p.account, Name: l.roster.nameOf(p), Score: score, Mode: mode})
		return nil
	}
	return fmt.Errorf("cannot submit a score: %w", err)
}

func checkBoardName(name string) error {
	if name == "" || len(name) > maxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the name of a board must be 1 to %d bytes of printable text, not %.80q", maxNameBytes, name)
	}
	return nil
}

// each visits every Leaderboard, with the account of its owner or "".
func (l *leaderboards) each(visit func(shown *components.Leaderboard, account string)) {
	if l.objects == nil {
		l.objects = ecs.NewQuery1[components.Leaderboard](l.sim.world).Query
	}
	for _, e := range l.objects.AppendEntities(nil) {
		account := ""
		if owner := l.roster.byEntity[l.sim.OwnerOf(e)]; owner != nil {
			account = owner.account
		}
		visit(l.sim.builtins.Leaderboard.Get(e), account)
	}
}

func rowsOf(shown *components.Leaderboard) int { return min(max(int(shown.Size), 0), maxBoardRows) }

func (l *leaderboards) wanted() (boards []outbox.Board) {
	byName := map[string]outbox.Board{}
	l.each(func(shown *components.Leaderboard, account string) {
		b := byName[shown.Board]
		if b.Name, b.Size = shown.Board, max(b.Size, rowsOf(shown)); account != "" {
			b.Accounts = append(b.Accounts, account)
		}
		byName[shown.Board] = b
	})
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if b := byName[name]; checkBoardName(name) == nil {
			slices.Sort(b.Accounts)
			b.Accounts = slices.Compact(b.Accounts)
			boards = append(boards, b)
		}
	}
	return boards
}

// show writes the standings to the objects that show a board, and reports whether any has changed.
func (l *leaderboards) show(board string, s outbox.Standings) (changed bool) {
	l.each(func(shown *components.Leaderboard, account string) {
		if shown.Board != board {
			return
		}
		rows := min(rowsOf(shown), len(s.Names), len(s.Scores))
		names, scores, rank := s.Names[:rows], s.Scores[:rows], int32(s.Ranks[account])
		if shown.Rank != rank || !slices.Equal(shown.Names, names) || !slices.Equal(shown.Scores, scores) {
			shown.Names, shown.Scores, shown.Rank, changed = slices.Clone(names), slices.Clone(scores), rank, true
		}
	})
	return changed
}
