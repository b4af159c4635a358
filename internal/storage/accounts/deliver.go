package accounts

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/systems/outbox"
)

// keepSettled is how long the keys of a room's runs outlast Settle, in case a node that has lost the room delivers late.
const keepSettled = 24 * time.Hour

// A Batch is what one stored save sends to the database.
type Batch struct {
	Room string
	Tick uint64 // of the save; a profile from an earlier tick never replaces one from a later tick
	// Entries are all those in the save's outbox, in order. Creates, moves and calls are passed over.
	Entries []outbox.Entry
	// Profiles are those of seated players. Any that has not changed since it was delivered can be left out.
	Profiles []outbox.Holding
}

// Deliver writes a batch in one transaction. A repeat is harmless: each score and ban counts once by its key, and a
// profile is written only while its hold lasts. Deliver returns those of the batch's Profiles whose holds have ended.
func (db *DB) Deliver(ctx context.Context, batch Batch) (lost []Hold, err error) {
	if len(batch.Profiles) == 0 && !slices.ContainsFunc(batch.Entries, IsForDatabase) {
		return nil, nil
	}
	err = db.write(ctx, func(t *transaction) error {
		delivered, err := t.advance(batch)
		if err != nil {
			return err
		}
		d := delivery{t: t, directions: map[string]bool{}, accounts: map[string][]statement{}}
		for i, entry := range batch.Entries {
			if !isCounted(entry) || entry.Key.Number > delivered[entry.Key.Run] {
				d.add(entry.Action, t.now.UnixMicro()+int64(i))
			}
		}
		for _, holding := range batch.Profiles {
			d.addProfile(holding, batch.Tick)
		}
		return t.exec(d.inLockOrder()...)
	})
	if err != nil || len(batch.Profiles) == 0 {
		return nil, err
	}
	return db.lostHolds(ctx, batch)
}

// IsForDatabase reports whether Deliver has anything to do with an entry.
func IsForDatabase(entry outbox.Entry) bool {
	_, isRelease := entry.Action.(outbox.Release)
	return isRelease || isCounted(entry)
}

// isCounted reports whether only its key keeps an entry from taking effect twice.
func isCounted(entry outbox.Entry) bool {
	switch entry.Action.(type) {
	case outbox.Score, outbox.Ban:
		return true
	}
	return false
}

// advance notes the last number that the batch has of each run, and returns the numbers that were delivered before.
// One number stands for all below it, because an entry leaves the outbox only after its delivery.
func (t *transaction) advance(batch Batch) (delivered map[uint64]uint64, err error) {
	last := map[uint64]uint64{}
	for _, entry := range batch.Entries {
		if isCounted(entry) {
			last[entry.Key.Run] = max(last[entry.Key.Run], entry.Key.Number)
		}
	}
	delivered = map[uint64]uint64{}
	for _, run := range slices.Sorted(maps.Keys(last)) {
		var before int64
		if _, err := t.row(sqlOf(`INSERT INTO deliveries (room, run, number) VALUES ($1, $2, 0)
			ON CONFLICT (room, run) DO UPDATE SET settled_at = NULL RETURNING number`, batch.Room, int64(run)), &before); err != nil {
			return nil, err
		}
		delivered[run] = uint64(before)
		if err := t.exec(sqlOf(`UPDATE deliveries SET number = $3 WHERE room = $1 AND run = $2 AND number < $3`,
			batch.Room, int64(run), int64(last[run]))); err != nil {
			return nil, err
		}
	}
	return delivered, nil
}

func (db *DB) lostHolds(ctx context.Context, batch Batch) (lost []Hold, err error) {
	holds, err := db.holds(ctx, `room = $1`, batch.Room)
	if err != nil {
		return nil, err
	}
	tokens := make(map[string]string, len(holds))
	for _, hold := range holds {
		tokens[hold.Account] = hold.Token
	}
	for _, holding := range batch.Profiles {
		if tokens[holding.Account] != holding.Hold {
			lost = append(lost, Hold{holding.Account, batch.Room, holding.Hold})
		}
	}
	return lost, nil
}

// Settle says that a room's stored save has an empty outbox, or is deleted, so that the keys of its runs can go.
func (db *DB) Settle(ctx context.Context, room string) error {
	now := db.now()
	if err := db.exec(ctx, sqlOf(`UPDATE deliveries SET settled_at = $2 WHERE room = $1 AND settled_at IS NULL`, room, now.UnixMilli())); err != nil {
		return err
	}
	// This is a transaction of its own, because it locks the rows of other rooms.
	return db.exec(ctx, sqlOf(`DELETE FROM deliveries WHERE settled_at < $1`, now.Add(-keepSettled).UnixMilli()))
}

// A delivery gathers the statements of a batch by the rows that they lock.
type delivery struct {
	t          *transaction
	hasBans    bool
	directions map[string]bool // by board, whether it ascends
	accounts   map[string][]statement
}

// add gathers the statements of an entry. order grows from entry to entry, and from batch to batch.
func (d *delivery) add(action outbox.Action, order int64) {
	switch a := action.(type) {
	case outbox.Release:
		d.addTo(a.Account, d.t.endHold(textKey(a.Account), textKey(a.Hold), a.Profile)...)
	case outbox.Score:
		if math.IsNaN(a.Score) {
			return // No room makes such an entry, and the database would refuse the whole batch.
		}
		if a.Mode == outbox.Best || a.Mode == outbox.Lowest {
			d.directions[textKey(a.Board)] = a.Mode == outbox.Lowest
		}
		d.addTo(a.Account, d.t.noteVisit(textKey(a.Account), Visitor{Name: a.Name}), submit(a, order))
	case outbox.Ban:
		ban := Ban{Account: textKey(a.Account), Reason: a.Reason}
		if a.Until != 0 {
			ban.Until = time.UnixMilli(a.Until)
		}
		d.hasBans = true
		d.addTo(a.Account, d.t.noteVisit(ban.Account, Visitor{Name: a.Name}), lengthenBan(ban))
	}
}

func (d *delivery) addProfile(h outbox.Holding, tick uint64) {
	if len(h.Profile) > 0 {
		d.addTo(h.Account, sqlOf(`UPDATE holds SET profile = $3, tick = $4 WHERE account = $1 AND token = $2 AND tick <= $4`,
			textKey(h.Account), textKey(h.Hold), h.Profile, int64(tick)))
	}
}

func (d *delivery) addTo(account string, statements ...statement) {
	d.accounts[account] = append(d.accounts[account], statements...)
}

func (d *delivery) inLockOrder() (statements []statement) {
	if d.hasBans {
		statements = append(statements, nextBanRevision)
	}
	for _, board := range slices.Sorted(maps.Keys(d.directions)) {
		statements = append(statements, setDirection(board, d.directions[board]))
	}
	for _, account := range slices.Sorted(maps.Keys(d.accounts)) {
		statements = append(statements, d.accounts[account]...)
	}
	return statements
}
