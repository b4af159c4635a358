package gold

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Game is the game's folder, as seen from a package of integration.
const Game = "../internal/gold/game"

const bots = 10

// An Economy is the bots and the shop of one test. Only the test's goroutine may call its methods.
type Economy struct {
	t       testing.TB
	shop    *shop
	shopURL string
	servers roster
	bots    []*bot
	moves   atomic.Int64
	audits  int
	rest    func() // stops the bots and waits for them; nil while they do not play
}

// New opens the shop. The bots begin with the first Play.
func New(t testing.TB, seed uint64) *Economy {
	e := &Economy{t: t, shop: &shop{t: t, byKey: map[string]payment{}, byPayer: map[string]map[int]payment{}}}
	service := httptest.NewServer(e.shop)
	t.Cleanup(service.Close)
	e.shopURL = service.URL
	for i := range uint64(bots) {
		e.bots = append(e.bots, &bot{name: fmt.Sprint("bot", i), economy: e, random: rand.New(rand.NewPCG(seed, i)), line: line{servers: &e.servers}})
	}
	return e
}

// ServiceFlag returns the flag that tells a server where the shop is.
func (e *Economy) ServiceFlag() string { return "--service=shop=" + e.shopURL }

// SetServers says which servers are alive. There has to be at least one.
func (e *Economy) SetServers(urls ...transport.URL) {
	e.servers.urls.Store(&urls)
	for _, b := range e.bots {
		b.line.cutIfDead()
	}
}

// Play lets the bots play until the next audit, if they do not already.
func (e *Economy) Play() {
	if e.rest != nil {
		return
	}
	ctx, stop := context.WithCancel(e.t.Context())
	var playing sync.WaitGroup
	for _, b := range e.bots {
		playing.Go(func() { b.play(ctx) })
	}
	e.rest = func() { stop(); playing.Wait() }
	e.t.Cleanup(e.rest)
}

// AwaitMoves waits until the bots have followed n more moves.
func (e *Economy) AwaitMoves(n int64) {
	e.t.Helper()
	want := e.moves.Load() + n
	testkit.Await(e.t, "the bots move", func() bool { return e.moves.Load() >= want })
}

// Report logs what the bots have done, and fails if that is too little to show anything.
func (e *Economy) Report() {
	e.shop.mutex.Lock()
	defer e.shop.mutex.Unlock()
	fromCaves := 0
	for _, p := range e.shop.byKey {
		if p.Final {
			fromCaves++
		}
	}
	e.t.Logf("%d moves, %d payments (%d from caves), %d repeated calls, %d audits", e.moves.Load(), len(e.shop.byKey), fromCaves, e.shop.repeats, e.audits)
	if e.moves.Load() == 0 || len(e.shop.byKey) == 0 {
		e.t.Error("that shows nothing")
	}
}
