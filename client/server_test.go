package client_test

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

func TestJoinSaysWhyItWasTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, counterGame)
		game.Settings.MaxPlayers = 1
		s := serve(t, game, func(c *tickwire.ServerConfig) { c.MaxRooms = 1 })
		_, err := client.Join(t.Context(), s.Dial, joinURL, client.Config{Options: map[string]bool{"banned": true}})
		wantFarewell(t, err, client.CodeRefused, "not you")

		_, err = client.Join(t.Context(), s.Dial, "tickwire://memory/attic", client.Config{})
		wantFarewell(t, err, client.CodeBusy, "too many rooms: the limit is 1")

		future := &cable{to: s.Dial, up: func(hello []byte) []byte {
			hello[slices.Index(hello[1:], wire.Version)+1]++
			return hello
		}}
		_, err = client.Join(t.Context(), future.dial, joinURL, client.Config{})
		wantFarewell(t, err, client.CodeVersion, "version")

		s.join(client.Config{})
		_, err = client.Join(t.Context(), s.Dial, joinURL, client.Config{})
		wantFarewell(t, err, client.CodeFull, "full")
	})
}

func TestKickEndsOnePlayerForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		stays, p := s.join(client.Config{}), s.join(client.Config{})
		outcome := p.send("kick", map[string]any{"who": p.Player()})
		wantFarewell(t, p.end(), client.CodeLeft, "be nice")
		stays.ticks(30)
		if *outcome != nil || stays.World().Alive(p.Player()) || len(p.statuses) != 0 {
			t.Errorf("outcome %v, statuses %v", *outcome, p.statuses)
		}
	})
}

func TestClosedRoomTellsItsPlayersAndStartsAnew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, counterGame)
		game.Setup(func(*tickwire.Room) error { time.Sleep(time.Second); return nil })
		s := serve(t, game)
		p := s.join(client.Config{})
		p.send("add", nil)
		outcome := p.send("finish", nil)
		wantFarewell(t, p.end(), client.CodeShutdown, "game over")
		if next := s.join(client.Config{}); *outcome != nil || p.count() != 1 || next.count() != 0 {
			t.Errorf("outcome %v, count %d and then %d", *outcome, p.count(), next.count())
		}
	})
}

func TestMainThatCannotStartAgainIsTriedUntilItCan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broken atomic.Bool
		var attempts atomic.Int32
		game := testgame.Lua(t, counterGame)
		game.Setup(func(*tickwire.Room) error {
			if !broken.Load() {
				return nil
			}
			attempts.Add(1)
			return errors.New("out of maps")
		})
		s := serve(t, game)
		broken.Store(true)
		p := s.join(client.Config{})
		p.send("finish", nil)
		wantFarewell(t, p.end(), client.CodeShutdown, "game over")
		time.Sleep(9500 * time.Millisecond)
		s.turnsAway(client.Config{}, client.CodeRefused, "the room cannot start")
		if attempts.Load() != 10 || s.Log.Count("out of maps") != 1 {
			t.Errorf("%d attempts in ten seconds, and %d logged", attempts.Load(), s.Log.Count("out of maps"))
		}
		broken.Store(false)
		time.Sleep(time.Second)
		s.join(client.Config{}).ticks(1)
		testkit.NoError(t, s.Stop())
	})
}

func TestShutdownTellsTheClientsAndWaitsForNoHandshake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		players := []*player{s.join(client.Config{}), s.join(client.Config{})}
		_, err := s.Dial(t.Context(), transport.URL{})
		testkit.NoError(t, err)
		synctest.Wait()
		start := time.Now()
		if testkit.NoError(t, s.Stop()); time.Since(start) != 0 {
			t.Errorf("it took %v", time.Since(start))
		}
		for _, p := range players {
			wantFarewell(t, p.end(), client.CodeShutdown, "shutting down")
		}
	})
}

func TestSilentHandshakeTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, err := serve(t, testgame.Lua(t, counterGame)).Dial(t.Context(), transport.URL{})
		testkit.NoError(t, err)
		start := time.Now()
		if _, err := conn.ReadFrame(100); !errors.Is(err, transport.ErrAborted) || time.Since(start) != 10*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestMalformedFrameClosesOnlyItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		good := s.join(client.Config{})
		for i, frame := range [][]byte{{}, {0xff}, {byte(wire.TypeCommand), 0xff}, make([]byte, 100_000)} {
			bad := s.join(client.Config{})
			bad.tamper(nil, func([]byte) []byte { return frame })
			bad.send("add", nil)
			wantFarewell(t, bad.end(), client.CodeMalformed, "frame")
			good.send("add", nil)
			if good.settle(); good.count() != i+1 || len(good.statuses) != 0 {
				t.Errorf("count %d, statuses %v", good.count(), good.statuses)
			}
		}
	})
}

func TestOverloadedRoomSlowsDownAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ticks atomic.Int32
		game := tickwire.New("heavy")
		game.Settings.TickRate = 10
		game.Setup(func(room *tickwire.Room) error {
			return room.AddSystem(systems.Func("grind", func(*systems.Tick) error {
				if ticks.Add(1) <= 20 {
					time.Sleep(250 * time.Millisecond)
				}
				return nil
			}))
		})
		s := serve(t, game)
		time.Sleep(5050 * time.Millisecond)
		during := ticks.Load()
		time.Sleep(time.Second)
		if after := ticks.Load() - during; during != 20 || after < 10 || after > 14 {
			t.Errorf("%d ticks in the five heavy seconds, and %d in the next", during, after)
		}
		if s.Log.Count("overloaded") != 1 || s.Log.Count("slowest=grind") != 1 {
			t.Error("the log should name the slow system once")
		}
	})
}

func TestSeedDecidesTheWorld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, `World:Component("Counter", { n = "int" })
			World:OnStart(function() World:Spawn({ NetComponent = {}, Counter = { n = math.random(2e9) } }) end)`)
		draw := func(seed *uint64) int {
			return serve(t, game, func(c *tickwire.ServerConfig) { c.Seed = seed }).join(client.Config{}).count()
		}
		zero, again, one, secret, other := draw(new(uint64)), draw(new(uint64)), draw(new(uint64(1))), draw(nil), draw(nil)
		if zero != again || zero == one || secret == other {
			t.Errorf("seed 0 gave %d and %d, seed 1 gave %d, none gave %d and %d", zero, again, one, secret, other)
		}
	})
}
