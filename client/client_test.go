package client_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/replica"
)

func TestJoinReturnsWithThePlayersView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{Name: "first"})
		me := ecs.NewMap[components.Player](p.World()).Get(p.Player())
		if me == nil || me.Name != "first" || !me.Connected || p.Room() != "main" || p.TickRate() != 30 || p.Stats().Bytes == 0 {
			t.Errorf("player %+v in room %q at %d ticks a second, with %+v", me, p.Room(), p.TickRate(), p.Stats())
		}
	})
}

func TestReplicaReportsChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		p := s.join(client.Config{Name: "first"})
		var heard []string
		replica.OnAdded(p.Replica(), func(_ ecs.Entity, who *components.Player) { heard = append(heard, "+"+who.Name) })
		replica.OnRemoved(p.Replica(), func(_ ecs.Entity, who *components.Player) { heard = append(heard, "-"+who.Name) })
		replica.OnChanged(p.Replica(), func(_ ecs.Entity, old, now *Counter) { heard = append(heard, fmt.Sprint(old.N, ">", now.N)) })
		p.ticks(1)
		other := s.join(client.Config{Name: "second"})
		other.send("add", map[string]any{"n": 7})
		other.settle()
		other.Close()
		p.ticks(5)
		if want := []string{"+first", "+second", "0>7", "-second"}; !slices.Equal(heard, want) {
			t.Errorf("heard %v, want %v", heard, want)
		}
	})
}

func TestOutcomesComeInOrderAndAfterTheirState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		var heard []string
		for _, n := range []int{1, -1, 10} {
			testkit.NoError(t, p.Send("add", map[string]any{"n": n}, func(err error) { heard = append(heard, fmt.Sprintf("%d %v %d", n, err, p.count())) }))
		}
		unknown := p.send("ad", nil)
		p.settle()
		if want := []string{"1 <nil> 11", "-1 only upwards 11", "10 <nil> 11"}; !slices.Equal(heard, want) {
			t.Errorf("heard %q, want %q", heard, want)
		}
		if _, is := errors.AsType[client.Refusal](*unknown); !is {
			t.Errorf("an unknown command: %v", *unknown)
		}
	})
}

func TestSendRefusesWhatCannotTravel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		for want, value := range map[string]any{"the limit is 16384": strings.Repeat("x", 20_000), "holds a func()": func() {}} {
			if err := p.Send("add", map[string]any{"n": value}, nil); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		outcome := p.send("add", nil)
		p.settle()
		testkit.NoError(t, *outcome)
	})
}

func TestNotificationsComeAfterJoinAndAfterTheirState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p *player
		var heard []string
		p = serve(t, testgame.Lua(t, counterGame)).join(client.Config{Name: "me", OnNotification: func(n client.Notification) {
			heard = append(heard, fmt.Sprintf("%s %v %v %d", n.Name, n.Data, p.World().Alive(n.Entity), p.count()))
		}})
		p.send("shout", nil)
		p.settle()
		if want := []string{"hello me false 0", "first map[loud:true] true 100", "second <nil> false 100"}; !slices.Equal(heard, want) {
			t.Errorf("heard %q, want %q", heard, want)
		}
	})
}

func TestPollTakesWhatHasArrivedWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		first := p.Replica().Tick()
		time.Sleep(110 * time.Millisecond)
		before := time.Now()
		testkit.NoError(t, p.Poll())
		testkit.NoError(t, p.Poll())
		if got := p.Replica().Tick() - first; got != 3 || time.Since(before) != 0 {
			t.Errorf("moved %d ticks in %v", got, time.Since(before))
		}
	})
}

func TestCloseLeavesAtOnceAfterPendingCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		watcher, p := s.join(client.Config{}), s.join(client.Config{})
		var last *error
		for range 20 {
			last = p.send("add", nil)
		}
		p.Close()
		watcher.ticks(5)
		if watcher.count() != 20 || watcher.World().Alive(p.Player()) || !errors.Is(*last, client.ErrOutcomeUnknown) {
			t.Errorf("count %d, still there %v, outcome %v", watcher.count(), watcher.World().Alive(p.Player()), *last)
		}
		for _, err := range []error{p.Next(t.Context()), p.Poll(), p.Send("add", nil, nil)} {
			if !errors.Is(err, client.ErrClosed) {
				t.Errorf("after Close: %v", err)
			}
		}
	})
}

func TestCallbackMaySendButNotStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, counterGame)).join(client.Config{})
		var again func(error)
		again = func(error) {
			if tick := p.Replica().Tick(); p.Next(t.Context()) == nil || p.Poll() == nil || p.Replica().Tick() != tick {
				t.Error("a callback has stepped the client")
			}
			if p.count() < 5 {
				testkit.NoError(t, p.Send("add", nil, again))
			}
		}
		testkit.NoError(t, p.Send("add", nil, again))
		p.settle()
		if p.count() != 5 {
			t.Errorf("count %d", p.count())
		}
	})
}

func TestCallbackMayClose(t *testing.T) {
	for _, closer := range []string{"change", "outcome", "first"} {
		synctest.Test(t, func(t *testing.T) {
			s := serve(t, testgame.Lua(t, counterGame))
			var p *player
			heard := map[string]int{}
			hear := func(what string) {
				if heard[what]++; what == closer {
					p.Close()
				}
			}
			p = s.join(client.Config{OnNotification: func(n client.Notification) { hear(n.Name) }})
			replica.OnChanged(p.Replica(), func(ecs.Entity, *Counter, *Counter) { hear("change") })
			p.ticks(1)
			for range 2 {
				testkit.NoError(t, p.Send("shout", nil, func(error) { hear("outcome") }))
			}
			err := p.end()
			if !errors.Is(err, client.ErrClosed) || heard["outcome"] != 2 || heard["second"] != 0 || s.join(client.Config{}).World().Alive(p.Player()) {
				t.Errorf("closing on %s: %v, heard %v", closer, err, heard)
			}
		})
	}
}
