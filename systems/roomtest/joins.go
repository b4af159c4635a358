package roomtest

// This file lets players into rooms, as a server would.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// User is someone who joins rooms. Guests with the same name have the same account.
type User struct {
	Name     string
	Identity string     // as a sign-in would give it; empty for a guest
	Options  ecs.Fields // for OnJoin
}

func (u User) account() string { return outbox.AccountID(u.Identity, u.Name) }

// Arrival is where a move has led.
type Arrival struct {
	Room   *Room // nil if no room would take the player
	Player ecs.Entity
	// Refusal is why the move's target turned the player away. Room is then the old room, or "main".
	Refusal systems.Refusal
}

// admit lets a user into a room. It takes the user's account from any other room that holds it.
func (s *Server) admit(room *Room, user User, moved *outbox.Moved, invited bool) (ecs.Entity, error) {
	a := systems.Applicant{Name: user.Name, Identity: user.Identity, Account: user.account(), Options: user.Options, Moved: moved, Invited: invited}
	if user.Options == nil {
		a.Options = ecs.Fields{}
	}
	if ban, isBanned := s.bans[a.Account]; isBanned && (ban.Until == 0 || s.unixMilli() < ban.Until) {
		return ecs.None, systems.Refusal(ban.Refusal())
	}
	if room.HasProfiles() {
		if a.Hold, a.Takeover = room.Outbox().HoldOf(a.Account); !a.Takeover {
			s.evict(a.Account, "you have joined another room", room)
			s.holds++
			a.Hold, a.Profile = fmt.Sprint("hold ", s.holds), s.profiles[a.Account]
		}
	}
	player, err := room.Room.Join(a)
	if err == nil {
		room.users[player] = user
	} else {
		s.deliver(room) // The next room needs the profile as the refusal has left it.
	}
	return player, err
}

// unixMilli is the server's clock. Each room has its own, and this is that of the room which has run the longest.
func (s *Server) unixMilli() (now int64) {
	for _, room := range s.rooms {
		now = max(now, int64(room.Now().Unix*1000))
	}
	return now
}

// evict makes an account leave every room but one, which may be nil.
func (s *Server) evict(account, reason string, except *Room) {
	for _, room := range s.rooms {
		if hold, seated := room.Outbox().HoldOf(account); seated && room != except {
			room.Outbox().Evict(account, hold, reason)
			s.deliver(room)
		}
	}
}

// move takes a player to the move's target, or else back to its old room, or else to "main".
func (s *Server) move(from *Room, m outbox.Move) {
	user, name := from.users[m.Player], from.Config().Name
	arrival, err := s.enter(from, m.To, user, &outbox.Moved{From: name, Data: m.Data}, m.Invited)
	refusal, isRefused := errors.AsType[systems.Refusal](err)
	if isRefused {
		if arrival, err = s.enter(from, name, user, nil, true); err != nil {
			arrival, _ = s.enter(from, main, user, nil, false)
		}
	} else {
		s.fail(err)
	}
	arrival.Refusal = refusal
	from.arrivals[m.Player] = arrival
}

func (s *Server) enter(from *Room, target string, user User, moved *outbox.Moved, invited bool) (Arrival, error) {
	room, err := s.roomFor(target, s.nextSeed(from))
	if err != nil {
		return Arrival{}, err
	}
	player, err := s.admit(room, user, moved, invited)
	if err != nil {
		return Arrival{}, err
	}
	return Arrival{Room: room, Player: player}, nil
}

// roomFor finds or starts the room that a name or "*KIND" leads to.
func (s *Server) roomFor(target string, seed uint64) (*Room, error) {
	if kind, isAny := strings.CutPrefix(target, "*"); isAny {
		return s.anyRoom(cmp.Or(kind, main), seed)
	} else if room := s.Find(target); room != nil {
		return room, nil
	} else if target != main && (!s.playersStartRooms || roomname.IsCreated(target)) {
		return nil, systems.Refusal(fmt.Sprintf("there is no room %q", target))
	}
	return s.Start(Spec{Name: target, Seed: seed})
}

// anyRoom returns the fullest listed room of a kind that has a seat, or else a new room.
func (s *Server) anyRoom(kind string, seed uint64) (best *Room, err error) {
	for _, room := range s.rooms {
		if room.Kind() == kind && room.Listed() && room.Joinable() && (best == nil || room.Seated() > best.Seated()) {
			best = room
		}
	}
	if best == nil {
		return s.Start(Spec{Kind: kind, Seed: seed, Listed: true})
	}
	return best, nil
}
