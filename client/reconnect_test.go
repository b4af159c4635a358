package client_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
)

func TestCommandsRunExactlyOnceAcrossCuts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		me := p.Player()
		var outcomes []*error
		for round := range 12 {
			// Some rounds lose the commands, some their results, and some neither.
			p.tamper([]filter{nil, lose, nil}[round%3], []filter{lose, nil, nil}[round%3])
			for range 5 {
				outcomes = append(outcomes, p.send("add", nil), p.send("add", map[string]any{"n": -1}))
			}
			time.Sleep(time.Duration(round) * 10 * time.Millisecond)
			p.cut()
			p.tamper(nil, nil)
			p.until(func() bool { return p.Stats().Reconnects > round })
		}
		p.settle()
		for i, outcome := range outcomes {
			if want := []error{nil, client.Refusal("only upwards")}[i%2]; !errors.Is(*outcome, want) {
				t.Errorf("command %d: %v, want %v", i+1, *outcome, want)
			}
		}
		if p.count() != 60 || p.Player() != me || !slices.Equal(p.statuses, slices.Repeat([]client.Status{client.Reconnecting, client.Resumed}, 12)) {
			t.Errorf("count %d, player %d then %d, statuses %v", p.count(), me, p.Player(), p.statuses)
		}
	})
}

func TestBacklogAfterACutStaysWithinTheRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		p.cut()
		for range 1000 {
			p.send("add", nil)
		}
		if p.settle(); p.count() != 1000 {
			t.Errorf("count %d", p.count())
		}
	})
}

func TestSilentConnectionIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		p.ticks(3)
		p.tamper(lose, lose)
		time.AfterFunc(4*time.Second, func() { p.tamper(nil, nil) })
		outcome := p.send("add", nil)
		p.settle()
		if *outcome != nil || p.count() != 1 || p.log.Count("fallen silent") != 1 {
			t.Errorf("outcome %v, count %d, statuses %v", *outcome, p.count(), p.statuses)
		}
	})
}

func TestLongOutageRejoinsAsANewPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		old := p.Player()
		p.tamper(lose, lose)
		written := p.send("add", nil)
		synctest.Wait()
		p.cut()
		synctest.Wait()
		testkit.NoError(t, p.Poll())
		unwritten := p.send("add", nil)
		time.AfterFunc(40*time.Second, func() { p.tamper(nil, nil) })
		p.settle()
		fresh := p.send("add", nil)
		p.settle()
		if !errors.Is(*written, client.ErrOutcomeUnknown) || !errors.Is(*unwritten, client.ErrNotSent) || *fresh != nil || p.count() != 1 {
			t.Errorf("outcomes %v, %v, %v; count %d", *written, *unwritten, *fresh, p.count())
		}
		if p.World().Alive(old) || !p.World().Alive(p.Player()) || !slices.Equal(p.statuses, []client.Status{client.Reconnecting, client.Rejoined}) {
			t.Errorf("player %d then %d, statuses %v", old, p.Player(), p.statuses)
		}
	})
}

func TestReconnectingEnds(t *testing.T) {
	for limit, want := range map[time.Duration]string{-1: "the connection has ended", time.Second: "could not reconnect within 1s"} {
		synctest.Test(t, func(t *testing.T) {
			s := serve(t, testgame.Lua(t, counterGame))
			p := s.join(client.Config{ReconnectFor: limit})
			p.tamper(lose, lose)
			p.cut()
			if err := p.end(); !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestCloseUsesAConnectionThatTheProgramHasNotSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		watcher, p := s.join(client.Config{}), s.join(client.Config{})
		p.cut()
		p.send("add", nil)
		watcher.ticks(10)
		p.Close()
		watcher.ticks(3)
		if watcher.count() != 1 || watcher.World().Alive(p.Player()) {
			t.Errorf("count %d, still there %v", watcher.count(), watcher.World().Alive(p.Player()))
		}
	})
}

func TestProgramThatPausesSkipsAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		time.Sleep(10 * time.Second)
		steps := 0
		p.until(func() bool { steps++; return p.Replica().Tick() > 300 })
		if steps > 150 || len(p.statuses) != 0 {
			t.Errorf("%d steps, statuses %v", steps, p.statuses)
		}
	})
}

func TestWrongChecksumIsReportedAndMended(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		p := s.join(client.Config{})
		spoilt := false
		p.tamper(func(frame []byte) []byte {
			if spoilt {
				return frame
			}
			spoilt = true
			return batch(wire.Header{HasChecksum: true, Checksum: 12345})
		}, nil)
		p.send("add", nil)
		p.ticks(2)
		p.send("add", nil)
		p.settle()
		if p.count() != 2 || p.Stats().Mismatches != 1 || len(p.statuses) != 0 {
			t.Errorf("count %d, %+v, statuses %v", p.count(), p.Stats(), p.statuses)
		}
		if p.log.Count("level=ERROR") != 1 || p.log.Count("checksum") != 1 || s.Log.Count("level=ERROR") != 1 {
			t.Error("each side should log one error")
		}
	})
}
