package client_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestServerSendReachesRunningAndSavedRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame), withData(t.TempDir()))
		add := func(room string, n any) error { return s.Send(t.Context(), room, "add", ecs.Fields{"n": n}, 0) }
		s.visit("attic", 1)
		testkit.NoError(t, add("attic", 10))
		time.Sleep(emptyFor)
		s.wantRooms("main")
		testkit.NoError(t, add("attic", 100))
		s.joinRoom("attic", guest).wantCount(111)

		testkit.ErrorContains(t, add("main", "many"), `command "add"`)
		for _, room := range []string{"atic", "*", "../attic"} {
			if err := add(room, 1); !errors.Is(err, tickwire.ErrNoRoom) {
				t.Errorf("room %q gave %v", room, err)
			}
		}
		s.wantRooms("attic", "main")
	})
}

func TestEveryAcceptedCommandOutlastsARoomsStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tick = time.Second / 30
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()), func(c *tickwire.ServerConfig) { c.EmptyRoomTimeout = 2 * tick })
		s.visit("attic", 0)
		accepted := make(chan int)
		go func(server *tickwire.Server) {
			n := 0
			for ; server.Send(t.Context(), "attic", "add", nil, 0) == nil; n++ {
				time.Sleep(tick / 2)
			}
			accepted <- n
		}(s.Server.Server)
		time.Sleep(20 * tick)
		s.restart(game)
		want := <-accepted
		if s.joinRoom("attic", guest).wantCount(want); want < 40 || s.Log.Count("stood empty") < 2 {
			t.Errorf("%d commands were accepted, and the room has stopped %d times", want, s.Log.Count("stood empty"))
		}
	})
}
