package systems

// While a room holds an account, the true profile is the profile components of the account's player. They go on before
// OnJoin or OnReconnect, and leave in a Release after OnLeave.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/outbox"
)

// ErrHoldEnded refuses an applicant whose account the room has let go meanwhile. The server has to claim it again.
const ErrHoldEnded Refusal = "your account has just left this room; try again"

const errProfileUnfit Refusal = "your profile cannot be used in this version of the game"

// accounts keeps the players' accounts, and moves profiles between their entities and the outbox.
type accounts struct {
	sim    *Simulation
	roster *roster
	status *status
	queue  *outboxQueue

	faults    guard // counts the profiles that could not be used
	lastBytes int   // of all profiles at the last call of holdings
}

// Account returns the lasting id of a player's account, or "" if the entity is not a player. No client learns it.
func (a *accounts) Account(player ecs.Entity) string {
	if p := a.roster.byEntity[player]; p != nil {
		return p.account
	}
	return ""
}

// HasProfiles reports whether the game has any profile component.
func (a *accounts) HasProfiles() bool { return len(a.sim.world.ProfileComponents()) > 0 }

// assign gives a player an account. For a player who brings none, as in a test or an older save, it derives one.
func (a *accounts) assign(p *player, account string) {
	if p.account = account; account == "" {
		p.account = outbox.AccountID(p.identity, a.sim.config.Nonce.Token("guest", uint64(p.entity)))
	}
}

// seatOf returns a seated player who has this account, or nil.
func (a *accounts) seatOf(account string) *player {
	if i := slices.IndexFunc(a.roster.seated, func(p *player) bool { return p.account == account }); i >= 0 {
		return a.roster.seated[i]
	}
	return nil
}

// checkHold returns a Refusal if the room cannot use an applicant's hold. For a new player, p is nil.
func (a *accounts) checkHold(p *player, applicant Applicant) error {
	isHeld := p != nil && p.hold != "" && p.account == applicant.Account
	if applicant.Takeover && !isHeld || applicant.Hold != "" && a.queue.isReleasing(applicant.Hold) {
		return ErrHoldEnded
	}
	return nil
}

// take gives a player an applicant's account, hold and profile, or returns a Refusal.
func (a *accounts) take(p *player, applicant Applicant) error {
	if p.hold != "" && (applicant.Takeover || applicant.Hold == "" || applicant.Hold == p.hold) {
		return nil // The room has the true profile already.
	}
	profile, err := a.readProfile(applicant.Profile)
	if err == nil {
		a.release(p) // A hold that the player still has is out of date, since the server has made a new claim.
		err = a.sim.world.Journal().AddProfile(p.entity, profile)
	}
	if err != nil {
		a.sim.faults.add(&a.faults, fmt.Errorf("account %s: %w", applicant.Account, err), false)
		return errProfileUnfit
	}
	if p.hold = applicant.Hold; p.account == "" || applicant.Account != "" {
		a.assign(p, applicant.Account)
	}
	return nil
}

func (a *accounts) readProfile(stored []byte) (ecs.Profile, error) {
	profile, losses, err := a.sim.world.ReadProfile(stored)
	if len(losses) > 0 && !a.sim.config.AllowProfileLoss {
		return ecs.Profile{}, fmt.Errorf("%w:\n%w", ErrWouldLose, errors.Join(losses...))
	}
	for _, loss := range losses {
		a.sim.config.Logger.Warn("data of a profile is dropped", "cause", loss.Error())
	}
	return profile, err
}

// completeProfiles gives the seated players the profile components that the game has gained since they joined.
func (a *accounts) completeProfiles() {
	defaults, _ := a.readProfile(nil) // An empty profile always fits.
	for _, p := range a.roster.seated {
		if err := a.sim.world.Journal().AddProfile(p.entity, defaults); err != nil && a.sim.world.Alive(p.entity) {
			a.sim.faults.add(&a.faults, err, false)
		}
	}
}

// appendHolding returns a player's account, whose profile it has appended to buffer. The stored profile stays as it is
// if the entity is gone, or if the game no longer has profiles.
func (a *accounts) appendHolding(buffer []byte, p *player) ([]byte, outbox.Holding) {
	h := outbox.Holding{Account: p.account, Name: a.roster.nameOf(p), Hold: p.hold}
	if start := len(buffer); a.HasProfiles() && a.sim.world.Alive(p.entity) {
		buffer = a.sim.world.AppendProfile(buffer, p.entity)
		h.Profile = slices.Clip(buffer[start:])
	}
	return buffer, h
}

// holdings returns the accounts that the room holds. Their profiles share one new buffer.
func (a *accounts) holdings() (holdings []outbox.Holding) {
	buffer := make([]byte, 0, a.lastBytes+a.lastBytes/8)
	for i, p := range a.roster.seated {
		if p.hold != "" {
			var h outbox.Holding
			buffer, h = a.appendHolding(buffer, p)
			holdings = append(slices.Grow(holdings, len(a.roster.seated)-i), h)
		}
	}
	a.lastBytes = len(buffer)
	return holdings
}

// release ends the hold on a player's account. The profile components come off the entity, which KeepPlayers may
// keep, so that no rule works on a copy.
func (a *accounts) release(p *player) {
	if p.hold == "" {
		return
	}
	a.queueRelease(p)
	for _, c := range a.sim.world.ProfileComponents() {
		a.sim.world.Remove(p.entity, c)
	}
}

func (a *accounts) queueRelease(p *player) {
	_, h := a.appendHolding(nil, p)
	a.queue.add(outbox.Release(h))
	p.hold = ""
}

// releaseUnused ends a hold that no player has, and leaves the stored profile as it is.
func (a *accounts) releaseUnused(account, hold string) {
	hasHold := func(p *player) bool { return p.hold == hold }
	if hold != "" && !slices.ContainsFunc(a.roster.seated, hasHold) && !a.queue.isReleasing(hold) {
		a.queue.add(outbox.Release{Account: account, Hold: hold})
	}
}

// releaseIfClosed ends every hold of a room that has been closed.
func (a *accounts) releaseIfClosed() {
	if !a.status.closed {
		return
	}
	for _, p := range a.roster.seated {
		if p.hold != "" {
			a.queueRelease(p)
		}
	}
}
