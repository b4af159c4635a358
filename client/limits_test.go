package client_test

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

var joinAddress = transport.URL{Host: "memory", Room: "main"}

func TestConnectionsPastALimitAreToldWhich(t *testing.T) {
	for reason, limit := range map[string]func(*tickwire.ServerConfig){
		"the server has too many connections: the limit is 2":   func(c *tickwire.ServerConfig) { c.MaxConnections = 2 },
		"your address has too many connections: the limit is 2": func(c *tickwire.ServerConfig) { c.MaxConnectionsPerAddress = 2 },
	} {
		synctest.Test(t, func(t *testing.T) {
			s := serve(t, testgame.Lua(t, counterGame), limit)
			stays, leaves := s.join(client.Config{}), s.join(client.Config{})
			s.turnsAway(client.Config{}, client.CodeBusy, reason)
			leaves.Close()
			stays.ticks(10)
			s.join(client.Config{})
		})
	}
}

func TestConnectingTooOftenIsRefusedForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame), func(c *tickwire.ServerConfig) { c.MaxConnectionsPerAddress, c.MaxConnectsPerSecond = 3, 1 })
		for range 3 {
			s.join(client.Config{}).Close()
		}
		s.turnsAway(client.Config{}, client.CodeBusy, "connects too often")
		time.Sleep(2 * time.Second)
		s.join(client.Config{})
	})
}

func TestSilentHandshakeGivesItsPlaceBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame), func(c *tickwire.ServerConfig) { c.MaxConnections, c.HandshakeTimeout = 1, time.Second })
		start := time.Now()
		silent, err := s.Dial(t.Context(), joinAddress)
		testkit.NoError(t, err)
		synctest.Wait()
		s.turnsAway(client.Config{}, client.CodeBusy, "too many connections")
		if _, err := silent.ReadFrame(100); !errors.Is(err, transport.ErrAborted) || time.Since(start) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		synctest.Wait()
		s.join(client.Config{}).ticks(90) // the timeout does not apply to play
	})
}

func TestRoomThatAlwaysClosesRestartsSlowlyAndQuietly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var starts atomic.Int32
		game := testgame.Lua(t, `World:System("quit", { run = function() Room:Close("no maps") end })`)
		game.Setup(func(*tickwire.Room) error { starts.Add(1); return nil })
		s := serve(t, game)
		time.Sleep(30 * time.Second)
		if starts.Load() != 31 || s.Log.Count("no maps") != 1 {
			t.Errorf("%d starts, logged %d times", starts.Load(), s.Log.Count("no maps"))
		}
		wantFarewell(t, s.join(client.Config{}).end(), client.CodeShutdown, "no maps")
	})
}
