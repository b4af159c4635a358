package client_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A switchboard stands for a cluster: one real server under any name, and nodes that only answer.
type switchboard struct {
	*server
	nodes []string // which the client hears of after each welcome

	mutex   sync.Mutex
	answers map[string][]*wire.Close // by host, with the last repeated; see dead and lets
	dials   []string                 // with "+" if the hello says that the client was sent
	newest  transport.Conn
}

var (
	dead = &wire.Close{}
	lets *wire.Close // the client through to the server
	busy = &wire.Close{Code: wire.CloseBusy}
)

func movedTo(host string) *wire.Close { return &wire.Close{Code: wire.CloseMoved, Reason: host} }

func newSwitchboard(t *testing.T, answers map[string][]*wire.Close, nodes ...string) *switchboard {
	return &switchboard{server: serve(t, testgame.Lua(t, counterGame)), answers: answers, nodes: nodes}
}

func (s *switchboard) dial(ctx context.Context, url transport.URL) (conn transport.Conn, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.dials = append(s.dials, url.Host)
	answer := s.answers[url.Host][0]
	if len(s.answers[url.Host]) > 1 {
		s.answers[url.Host] = s.answers[url.Host][1:]
	}
	if answer == dead {
		return nil, errors.New("nobody is there")
	}
	s.newest, err = s.Dial(ctx, url)
	return &switched{Conn: s.newest, board: s, answer: answer}, err
}

type switched struct {
	transport.Conn
	board  *switchboard
	answer *wire.Close
	frames int
}

func (c *switched) WriteFrame(frame []byte) error {
	if hello, err := wire.ParseHello(frame); err == nil && hello.WasSent {
		c.board.mutex.Lock()
		c.board.dials[len(c.board.dials)-1] += "+"
		c.board.mutex.Unlock()
	}
	if c.answer != nil {
		return nil
	}
	return c.Conn.WriteFrame(frame)
}

func (c *switched) ReadFrame(limit int) ([]byte, error) {
	if c.frames++; c.answer != nil {
		return c.answer.Append(nil), nil
	} else if c.frames == 2 {
		return wire.Nodes{Addresses: c.board.nodes}.Append(nil), nil
	}
	return c.Conn.ReadFrame(limit)
}

func (s *switchboard) enter() (*player, error) {
	p := &player{t: s.T}
	var err error
	p.Client, err = client.Join(s.T.Context(), s.dial, "tickwire://a:1/main", client.Config{
		Logger: slog.New(slog.DiscardHandler), OnStatus: func(status client.Status) { p.statuses = append(p.statuses, status) },
	})
	if err == nil {
		s.T.Cleanup(p.Close)
	}
	return p, err
}

// interrupt cuts the connection with a command under way, which has to run once.
func (s *switchboard) interrupt(p *player) {
	s.T.Helper()
	outcome := p.send("add", nil)
	s.mutex.Lock()
	s.newest.Abort()
	s.mutex.Unlock()
	if p.settle(); *outcome != nil || p.count() != 1 || !slices.Contains(p.statuses, client.Resumed) {
		s.T.Errorf("the outcome is %v, the count %d and the statuses %v", *outcome, p.count(), p.statuses)
	}
}

func (s *switchboard) wantDials(want string) {
	s.T.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if got := fmt.Sprint(s.dials); got != want {
		s.T.Errorf("the client has dialed %s, want %s", got, want)
	}
}

func TestAClientGoesWhereItIsSent(t *testing.T) {
	for want, answers := range map[string]map[string][]*wire.Close{
		"[a:1 b:1+ c:1+]":     {"a:1": {movedTo("b:1")}, "b:1": {movedTo("c:1")}, "c:1": {lets}},
		"[a:1 b:1 a:1 c:1+]":  {"a:1": {movedTo("b:1"), movedTo("c:1")}, "b:1": {dead}, "c:1": {lets}},
		"[a:1 b:1+ a:1]":      {"a:1": {movedTo("b:1"), lets}, "b:1": {{Code: wire.CloseSuspended}}},
		"[a:1 [::1]:1+ a:1+]": {"a:1": {movedTo("[::1]:1"), lets}, "[::1]:1": {movedTo("a:1")}},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newSwitchboard(t, answers)
			_, err := s.enter()
			testkit.NoError(t, err)
			s.wantDials(want)
		})
	}
}

func TestAClientIsNotSentInCircles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := newSwitchboard(t, map[string][]*wire.Close{"a:1": {movedTo("b:1")}, "b:1": {movedTo("a:1")}}).enter()
		wantFarewell(t, err, client.CodeBusy, "do not agree")
	})
}

func TestANodesAddressIsOnlyAHostAndAPort(t *testing.T) {
	for _, bad := range []string{"", "b:1/other", "b:1#pin", "user@b:1"} {
		synctest.Test(t, func(t *testing.T) {
			_, moved := newSwitchboard(t, map[string][]*wire.Close{"a:1": {movedTo(bad)}}).enter()
			_, listed := newSwitchboard(t, map[string][]*wire.Close{"a:1": {lets}}, bad).enter()
			if !errors.Is(moved, wire.ErrMalformed) || !errors.Is(listed, wire.ErrMalformed) {
				t.Errorf("%q gives %v and %v", bad, moved, listed)
			}
		})
	}
}

func TestAClientThatLosesItsNodeAsksTheOthers(t *testing.T) {
	for want, answers := range map[string]map[string][]*wire.Close{
		"[a:1 b:1]":                         {"a:1": {lets, dead}, "b:1": {lets}},
		"[a:1 b:1 a:1]":                     {"a:1": {lets}, "b:1": {dead}},
		"[a:1 b:1 a:1+]":                    {"a:1": {lets}, "b:1": {movedTo("a:1")}},
		"[a:1 b:1 b:1 b:1 c:1+]":            {"a:1": {lets, dead}, "b:1": {busy, busy, movedTo("c:1")}, "c:1": {lets}},
		"[a:1 b:1 b:1 b:1 b:1 b:1 b:1 a:1]": {"a:1": {lets}, "b:1": {busy}},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newSwitchboard(t, answers, "b:1")
			p, err := s.enter()
			testkit.NoError(t, err)
			s.interrupt(p)
			s.wantDials(want)
		})
	}
}
