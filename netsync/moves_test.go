package netsync_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// A station is a room whose outbox waits for the test, and that notes what each join has brought.
type station struct {
	*game
	sealer  *tickets.Sealer
	arrived []*outbox.Moved
}

// newStation starts a room, or restores it as after a crash.
func newStation(t *testing.T, name string, sealer *tickets.Sealer, from *save) *station {
	s := &station{game: declareGame(t, systems.Config{Name: name, Nonce: outbox.NewNonce()}, netsync.Config{Tickets: sealer}), sealer: sealer}
	s.OnJoin(func(player ecs.Entity, _ any) error {
		s.arrived = append(s.arrived, s.Moved(player))
		return nil
	})
	if from == nil {
		testkit.NoError(t, s.Start())
		return s
	}
	testkit.NoError(t, systems.Restore(s.Room.Room, from.room, false))
	testkit.NoError(t, s.Replicator.Restore(from.sessions, false))
	return s
}

func (s *station) enter(resume string, ticket *tickets.Ticket) *stepclient.Peer {
	request := testroom.RequestOf(s.T, wire.Hello{Features: wire.FeatureMoves, Resume: resume})
	request.Ticket = ticket
	p := s.Connect(request)
	s.Step(1)
	return p
}

func (s *station) move(p *stepclient.Peer, to string) {
	testkit.NoError(s.T, s.Move(p.Player(), to, "sword"))
	s.Step(1)
}

func (s *station) deliver() {
	for _, entry := range s.Outbox().Entries() {
		s.Outbox().Done(entry.Key)
	}
}

func (s *station) ticketOf(p *stepclient.Peer) *tickets.Ticket {
	s.T.Helper()
	s.closed(p, wire.CloseTransfer, "")
	return s.sealer.Open(p.Closed.Ticket, time.Now())
}

func ticketTo(room string) *tickets.Ticket {
	return &tickets.Ticket{ID: tickets.NewID(), Expires: time.Now().Add(tickets.Lifetime), From: "lobby", To: room, Data: "sword", Invites: true}
}

func TestAClientGetsItsTicketOnlyOnceTheMoveIsDelivered(t *testing.T) {
	s := newStation(t, "lobby", tickets.NewSealer(nil), nil)
	p := s.enter("", nil)
	account := s.Account(p.Player())
	s.say(p, 1, 1, "")
	s.Step(1)
	s.move(p, "cave")
	s.say(p, 2, 2, "")
	s.Step(3)
	testkit.DeepEqual(t, []any{p.Closed == nil, p.Answered, s.said}, []any{true, uint64(1), []int32{1}})
	s.closed(s.enter(p.Welcome.Resume, nil), wire.CloseBusy, "on your way")
	s.Stall(p)
	s.Step(1)
	testkit.DeepEqual(t, p.Frames(), [][]byte{{byte(wire.TypeKeepAlive)}})

	s.deliver()
	s.Replicator.Close("the room has closed") // A closed room has no further tick.
	testkit.NoError(t, p.Sync())
	got := s.ticketOf(p)
	testkit.DeepEqual(t, []any{p.Closed.Room, got.From, got.To, got.Data, got.Account, got.Invites}, []any{"cave", "lobby", "cave", "sword", account, false})
	testkit.Equal(t, s.stats.Clients.Load(), 0)
}

func TestARestoredRoomRepeatsTheSameTicketForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStation(t, "lobby", tickets.NewSealer(nil), nil)
		p := s.enter("", nil)
		s.move(p, "cave")
		saved := s.save()
		s.deliver()
		s.Step(1)
		first := s.ticketOf(p)

		time.Sleep(30 * time.Second)
		s = newStation(t, "lobby", s.sealer, &saved)
		s.closed(s.enter(p.Welcome.Resume, nil), wire.CloseBusy, "on your way")
		s.deliver()
		testkit.DeepEqual(t, s.ticketOf(s.enter(p.Welcome.Resume, nil)), first)

		time.Sleep(2 * time.Minute)
		testkit.Equal(t, len(s.save().sessions) < 20, true)
	})
}

func TestAClientThatCannotFollowIsToldWhyItHasLeft(t *testing.T) {
	s := newStation(t, "lobby", tickets.NewSealer(nil), nil)
	p := s.join()
	s.move(p, "cave")
	s.closed(p, wire.CloseLeft, "moved you to the room cave")
}

func TestATicketCountsOnce(t *testing.T) {
	s, ticket := newStation(t, "cave", tickets.NewSealer(nil), nil), ticketTo("cave")
	s.SetOpen(false)
	first := s.enter("", ticket)
	second := s.enter("", ticket) // The first Welcome may have been lost.
	s.closed(first, wire.CloseReplaced, "")
	testkit.DeepEqual(t, s.arrived, []*outbox.Moved{{From: "lobby", Data: "sword"}})
	testkit.DeepEqual(t, []any{second.Player(), second.Welcome.Resumed}, []any{first.Player(), false})
	testkit.Equal(t, s.enter(second.Welcome.Resume, ticket).Player(), first.Player())

	testkit.NoError(t, s.Kick(first.Player(), "out"))
	s.Step(1)
	s = newStation(t, "cave", s.sealer, new(s.save()))
	s.closed(s.enter("", ticket), wire.CloseRefused, "no new players")
	s.SetOpen(true)
	s.enter("", ticket)
	testkit.DeepEqual(t, s.arrived, []*outbox.Moved{nil})
}

func TestATicketCountsAgainInARoomThatHasGoneBack(t *testing.T) {
	s, ticket := newStation(t, "cave", tickets.NewSealer(nil), nil), ticketTo("cave")
	before := s.save()
	s.enter("", ticket)
	s.Replicator.Suspend("the room has failed")
	s = newStation(t, "cave", s.sealer, &before)
	s.enter("", ticket)
	testkit.DeepEqual(t, s.arrived, []*outbox.Moved{{From: "lobby", Data: "sword"}})
	testkit.DeepEqual(t, s.Replicator.UsedTickets(), []tickets.ID{ticket.ID})
}

func TestATicketForAKindCountsOnlyInThatKind(t *testing.T) {
	s := newStation(t, "a", tickets.NewSealer(nil), nil)
	s.enter("", ticketTo("*"))
	s.enter("", ticketTo("*cave"))
	testkit.DeepEqual(t, s.arrived, []*outbox.Moved{{From: "lobby", Data: "sword"}, nil})
}

func TestAdmitCanPutAJoinOffWithoutUsingItsTicket(t *testing.T) {
	s, ticket, notYet := newStation(t, "cave", tickets.NewSealer(nil), nil), ticketTo("cave"), errors.New("not yet")
	p := s.Connect(netsync.Request{Ticket: ticket, Admit: func() error { return notYet }})
	s.Step(1)
	testkit.ErrorIs(t, p.Link.Wait(), notYet)
	s.enter("", ticket)
	testkit.DeepEqual(t, s.arrived, []*outbox.Moved{{From: "lobby", Data: "sword"}})
}
