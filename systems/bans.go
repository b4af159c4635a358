package systems

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/outbox"
)

// Forever is the number of seconds for a ban that never ends.
const Forever = math.MaxFloat64

const (
	maxReasonBytes = 1024
	maxBanSeconds  = 1000 * 365 * 24 * 3600 // a longer ban is for good
)

// Ban kicks a player, and keeps the player's account out of every room for a number of seconds, or Forever. The
// player is told the reason at each attempt.
func (m *membership) Ban(player ecs.Entity, reason string, seconds float64) error {
	p, err := m.roster.byEntity[player], m.queue.checkSpace()
	switch {
	case err != nil:
	case p == nil:
		err = errNotPlayer
	case !(seconds > 0):
		err = fmt.Errorf("a ban must last more than 0 seconds, not %v", seconds)
	case len(reason) > maxReasonBytes:
		err = fmt.Errorf("the reason has %d bytes, and the limit is %d", len(reason), maxReasonBytes)
	}
	if err != nil {
		return fmt.Errorf("cannot ban: %w", err)
	}
	ban := outbox.Ban{Account: p.account, Name: m.roster.nameOf(p), Reason: reason}
	if seconds <= maxBanSeconds {
		ban.Until = int64(math.Ceil((m.sim.now.Unix + seconds) * 1000))
	}
	m.queue.add(ban)
	p.kick(m.sim.world.Journal(), cmp.Or(reason, "you are banned"))
	return nil
}
