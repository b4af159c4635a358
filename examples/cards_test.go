package examples_test

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// The Go forms of the card game's Lua components.
type (
	Table struct {
		Deck     []string `net:"never"`
		DeckSize int32
		Pile     []string
		Turn     ecs.Entity
		Deadline float64
		News     string
	}
	Hand struct {
		Cards      []string `net:"owner"`
		Size, Wins int32
	}
)

var cardPattern = regexp.MustCompile(`(10|[2-9AJQK])([♠♥♦♣])`)

// A cardServer serves the card game in virtual time, and checks every byte that its guests receive.
type cardServer struct {
	*testing.T
	server *testgame.Server
	guests []*guest
	mu     sync.Mutex // guards each guest's received
}

type guest struct {
	*client.Client
	host     *frontend.Headless
	received []byte          // since the last tick
	heard    map[string]bool // every card that it has received
}

func (g *guest) hand() Hand { return *ecs.NewMap[Hand](g.World()).Get(g.Player()) }

func (g *guest) table() Table {
	for _, table := range ecs.NewQuery1[Table](g.World()).All() {
		return *table
	}
	return Table{}
}

// A tappedConn shows each frame to a function before the client reads it.
type tappedConn struct {
	transport.Conn
	tap func(frame []byte)
}

func (c tappedConn) ReadFrame(limit int) ([]byte, error) {
	frame, err := c.Conn.ReadFrame(limit)
	c.tap(frame)
	return frame, err
}

func withCardServer(t *testing.T, test func(*cardServer)) {
	synctest.Test(t, func(t *testing.T) {
		config := tickwire.ServerConfig{Data: t.TempDir(), Seed: new(uint64(1))}
		test(&cardServer{T: t, server: testgame.Serve(t, testgame.LoadDir(t, "cards"), config)})
	})
}

func (s *cardServer) join(name string) *guest {
	g := &guest{host: frontend.NewHeadless(frontend.HeadlessConfig{}), heard: map[string]bool{}}
	dial := func(ctx context.Context, url transport.URL) (transport.Conn, error) {
		conn, err := s.server.Dial(ctx, url)
		return tappedConn{conn, func(frame []byte) {
			s.mu.Lock()
			defer s.mu.Unlock()
			g.received = append(g.received, frame...)
		}}, err
	}
	var err error
	g.Client, err = s.server.TryJoin(dial, transport.AnyRoom, client.Config{Name: name, Host: g.host})
	testkit.NoError(s.T, err)
	s.guests = append(s.guests, g)
	return g
}

func (s *cardServer) leave(g *guest) {
	g.Close()
	s.guests = slices.DeleteFunc(s.guests, func(other *guest) bool { return other == g })
	s.wait(time.Second)
}

// wait lets time pass, and checks each tick.
func (s *cardServer) wait(d time.Duration) {
	const tick = time.Second / 10
	for range d / tick {
		time.Sleep(tick)
		synctest.Wait()
		for _, g := range s.guests {
			testkit.NoError(s.T, g.Frame())
			if lines := g.host.Console(); len(lines) > 0 {
				s.Fatalf("the table's module printed %q", lines)
			}
			s.checkReceived(g)
		}
	}
}

// checkReceived reads the raw frames, as a cheat would. They may name the guest's own cards and the pile's.
func (s *cardServer) checkReceived(g *guest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	allowed := slices.Concat(g.hand().Cards, g.table().Pile)
	for _, card := range cardPattern.FindAllString(string(g.received), -1) {
		if !slices.Contains(allowed, card) {
			s.Fatalf("player %v received %s, and may know only %v", g.Player(), card, allowed)
		}
		g.heard[card] = true
	}
	g.received = nil
	for _, card := range allowed {
		if !g.heard[card] {
			s.Fatalf("%s is not legible in the frames, so a leak would not be either", card)
		}
	}
}

// checkPack checks that the guests' hands, the pile and the deck add up to one pack.
func (s *cardServer) checkPack(guests ...*guest) {
	s.Helper()
	table := guests[0].table()
	shown := slices.Clone(table.Pile)
	for _, g := range guests {
		shown = append(shown, g.hand().Cards...)
	}
	slices.Sort(shown)
	if len(shown)+int(table.DeckSize) != 52 || len(slices.Compact(slices.Clone(shown))) != len(shown) {
		s.Fatalf("%v and %d in the deck are not a pack", shown, table.DeckSize)
	}
}

// deal seats three guests, and returns them once they have cards.
func (s *cardServer) deal() []*guest {
	guests := []*guest{s.join("player1"), s.join("player2"), s.join("player3")}
	s.wait(6 * time.Second)
	s.checkPack(guests...)
	return guests
}

// onTurn returns the guest whose turn it is, or nil between rounds.
func onTurn(guests []*guest) *guest {
	for _, g := range guests {
		if g.table().Turn == g.Player() {
			return g
		}
	}
	return nil
}

func (s *cardServer) send(g *guest, command string, params map[string]any) error {
	outcome := client.ErrOutcomeUnknown
	testkit.NoError(s.T, g.Send(command, params, func(err error) { outcome = err }))
	s.wait(300 * time.Millisecond)
	return outcome
}

// move tries each card, and draws if all are refused. It checks the verdicts against the rules.
func (s *cardServer) move(g *guest) {
	pile := g.table().Pile
	top := cardPattern.FindStringSubmatch(pile[len(pile)-1])
	for _, card := range slices.Clone(g.hand().Cards) {
		parts := cardPattern.FindStringSubmatch(card)
		fits := parts[1] == "8" || parts[1] == top[1] || parts[2] == top[2]
		if err := s.send(g, "play", map[string]any{"card": card}); fits != (err == nil) {
			s.Fatalf("playing %s on %s: %v", card, top[0], err)
		}
		if fits {
			return
		}
	}
	testkit.NoError(s.T, s.send(g, "draw", nil))
}

func (s *cardServer) restart(guests []*guest) {
	hand, table := slices.Clone(guests[0].hand().Cards), guests[0].table()
	testkit.NoError(s.T, s.server.Stop())
	testkit.NoError(s.T, s.server.Start(testgame.LoadDir(s.T, "cards")))
	s.wait(5 * time.Second)
	g := guests[0]
	if g.Stats().Reconnects != 1 || !slices.Equal(g.hand().Cards, hand) || g.table().Turn != table.Turn {
		s.Fatalf("after %d reconnects, %v at %+v; want %v at %+v", g.Stats().Reconnects, g.hand(), g.table(), hand, table)
	}
}

func TestCardsStayHiddenThroughAWholeRoundAndARestart(t *testing.T) {
	withCardServer(t, func(s *cardServer) {
		guests := s.deal()
		var last *guest
		for turn := 0; onTurn(guests) != nil && turn < 500; turn++ {
			if turn == 4 {
				s.restart(guests)
			}
			last = onTurn(guests)
			s.move(last)
			s.checkPack(guests...)
		}
		if hand := last.hand(); hand.Size != 0 || hand.Wins != 1 || last.Stats().Reconnects != 1 {
			s.Fatalf("the last to move has %+v and %+v", hand, last.Stats())
		}
		s.wait(6 * time.Second)
		if hand := last.hand(); len(hand.Cards) != 5 {
			s.Fatalf("the next round dealt %+v", hand)
		}
	})
}

func TestCardsRefillAnEmptyDeckFromThePile(t *testing.T) {
	withCardServer(t, func(s *cardServer) {
		guests := s.deal()
		for len(guests[0].table().Pile) < 4 {
			s.move(onTurn(guests))
		}
		for range 40 {
			testkit.NoError(t, s.send(onTurn(guests), "draw", nil))
			s.checkPack(guests...)
		}
		if table := guests[0].table(); table.DeckSize != 0 || len(table.Pile) != 1 {
			s.Fatalf("the hands should hold all but one card: %+v", table)
		}
	})
}

func TestCardsRefuseCheatsAndDrawForTheSlow(t *testing.T) {
	withCardServer(t, func(s *cardServer) {
		guests := s.deal()
		slow := onTurn(guests)
		next := guests[(slices.Index(guests, slow)+1)%len(guests)]
		card := map[string]any{"card": next.hand().Cards[0]}
		if err := s.send(next, "play", card); !errors.Is(err, client.Refusal("It is not your turn")) {
			s.Errorf("out of turn: %v", err)
		}
		if err := s.send(slow, "play", card); !errors.Is(err, client.Refusal("You do not hold that card")) {
			s.Errorf("another's card: %v", err)
		}
		s.wait(20 * time.Second)
		if slow.hand().Size != 6 || onTurn(guests) != next {
			s.Errorf("after the time limit, %+v at %+v", slow.hand(), slow.table())
		}
	})
}

func TestCardsSeatLatecomersElsewhereAndGoOnWithoutLeavers(t *testing.T) {
	withCardServer(t, func(s *cardServer) {
		guests := s.deal()
		if late := s.join("player4"); late.Room() == guests[0].Room() {
			s.Fatal("a latecomer joined a round")
		}
		s.leave(onTurn(guests))
		guests = s.guests[:2]
		s.checkPack(guests...)
		s.leave(onTurn(guests))
		if table := s.guests[0].table(); table.Turn != ecs.None || table.Deadline != 0 {
			s.Fatalf("a round goes on for one player: %+v", table)
		}
	})
}
