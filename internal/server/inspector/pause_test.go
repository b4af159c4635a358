package inspector_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

func TestPausedRoomKeepsItsClientsAndResumesAtItsOwnPace(t *testing.T) {
	for _, tickRate := range []int{1, 30} {
		synctest.Test(t, func(t *testing.T) {
			game := vault(t)
			game.Settings.TickRate = tickRate
			s := serve(t, game, tickwire.ServerConfig{})
			ann := s.join("Ann")
			s.post("/pause", "")
			pausedAt := s.tick()
			s.play(2*time.Minute, ann)
			if health := s.request(http.MethodGet, "/healthz", ""); s.tick() != pausedAt || health.Code != http.StatusOK || !s.Rooms()[0].Paused {
				t.Errorf("paused at tick %d, now %+v; health: %s", pausedAt, s.Rooms(), health.Body)
			}
			s.post("/step", "")
			s.post("/step", "")
			s.play(time.Second, ann)
			if s.tick() != pausedAt+2 || ann.Replica().Tick() != pausedAt+2 {
				t.Errorf("two steps from tick %d took the room to %d and the client to %d", pausedAt, s.tick(), ann.Replica().Tick())
			}
			s.post("/resume", "")
			s.play(2*time.Second, ann)
			if ran := int(s.tick() - pausedAt - 2); ran < 2*tickRate-1 || ran > 2*tickRate+1 {
				t.Errorf("%d ticks ran in two seconds, at %d a second", ran, tickRate)
			}
			if stats := ann.Stats(); stats.Reconnects+stats.Mismatches != 0 {
				t.Errorf("the client has noticed: %+v", stats)
			}
			testkit.NoError(t, s.Stop())
			if log := s.Log.String(); strings.Count(log, "the room is paused") != 1 || strings.Count(log, "the room is resumed") != 1 || strings.Contains(log, "WARN") {
				t.Errorf("the log:\n%s", log)
			}
		})
	}
}

func TestPausedRoomTellsNewcomersSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		early := make(chan error)
		go func() { _, err := s.dial("main", "waits for the first tick"); early <- err }()
		synctest.Wait()
		s.post("/pause", "")
		_, late := s.dial("main", "Bob")
		for _, err := range []error{<-early, late} {
			if farewell, is := errors.AsType[*client.ServerError](err); !is || farewell.Code != client.CodeBusy || !strings.Contains(farewell.Reason, "paused") {
				t.Errorf("got %v", err)
			}
		}
		anywhere, err := s.dial(transport.AnyRoom, "Cy")
		if err != nil || anywhere.Room() == "main" {
			t.Fatalf("a client for any room got the paused one, or %v", err)
		}
		anywhere.Close()
		s.post("/resume", "")
		s.join("Bob")
	})
}

func TestPausedRoomOutlastsItsPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const side = "/inspector/api/rooms/side"
		s := serve(t, vault(t), tickwire.ServerConfig{EmptyRoomTimeout: time.Second})
		ann, err := s.dial("side", "Ann")
		if err != nil {
			t.Fatal(err)
		}
		call[struct{}](s, http.MethodPost, side+"/pause", "")
		ann.Close()
		s.play(time.Minute)
		if players := call[probe.Overview](s, http.MethodGet, side, "").Players; len(players) != 1 || players[0].Connected {
			t.Errorf("got %+v, want Ann without a connection", players)
		}
		call[struct{}](s, http.MethodPost, side+"/resume", "")
		s.play(2 * time.Second)
		if response := s.request(http.MethodGet, side, ""); response.Code != http.StatusNotFound {
			t.Errorf("the empty room still answers: %s", response.Body)
		}
	})
}

func TestPausedRoomIsSavedWithItsWaitingCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := tickwire.ServerConfig{Data: t.TempDir()}
		s := serve(t, vault(t), config)
		s.play(time.Second)
		s.post("/pause", "")
		s.post("/commands", `{"name": "force", "params": {"lock": "rust"}}`)
		pausedAt := s.tick()
		testkit.NoError(t, s.Stop())

		s = serve(t, vault(t), config)
		s.play(time.Second)
		if faults := get[[]probe.Fault](s, "/errors"); len(faults) != 1 || faults[0].FirstTick != pausedAt+1 {
			t.Errorf("got %+v, want the command's fault in tick %d", faults, pausedAt+1)
		}
	})
}

func TestStepThatClosesTheRoomEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := vault(t)
		game.Setup(func(room *tickwire.Room) error {
			return room.AddSystem(systems.Func("close", func(tick *systems.Tick) error {
				if tick.Number == 2 {
					room.Close("over")
				}
				return nil
			}))
		})
		s := serve(t, game, tickwire.ServerConfig{})
		s.post("/step", "")
		s.post("/step", "")
		synctest.Wait()
		if rooms := s.Rooms(); len(rooms) != 1 || rooms[0].Paused || rooms[0].Tick != 0 {
			t.Errorf("got %+v, want a new room", rooms)
		}
	})
}
