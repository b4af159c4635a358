package client_test

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestAStalledRoomHoldsNoConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t), func(c *tickwire.ServerConfig) { c.MaxConnections = 1 })
		p := s.joinRoom("stalled", guest)
		p.send("add", nil)
		time.Sleep(time.Second)
		p.Close()
		time.Sleep(3 * time.Second)

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := client.Join(impatient, s.Dial, "tickwire://memory/stalled", guest)
		testkit.ErrorContains(t, err, context.DeadlineExceeded.Error())
		synctest.Wait()
		s.join(guest).add(1)
	})
}

func TestAJoinThatAStalledRoomDoesNotAnswerTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t))
		s.joinRoom("stalled", guest).send("add", nil)
		time.Sleep(time.Second)
		s.refusesRoom("stalled", client.CodeBusy, "taking too long to answer")
	})
}

func TestAStallIsLoggedAndAStopSavesTheOtherRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t), withData(t.TempDir()))
		t.Cleanup(synctest.Wait) // the room goes on and saves itself once the test is over
		s.joinRoom("stalled", guest).send("add", nil)
		time.Sleep(20 * time.Second)
		s.wantLogged(`its players get no answer" room=stalled in="system \"stall\""`, 1)
		s.wantLogged("has stalled", 1)

		s.joinRoom("zoo", guest).add(3)
		start := time.Now()
		testkit.ErrorContains(t, s.Stop(), `room stalled has stalled in system "stall"`)
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("the stop took %v", took)
		}
		_, err := os.Stat(s.savePath("zoo", "final"))
		testkit.NoError(t, err)
	})
}
