package systems_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type numbered struct{ Sender, N int32 }

func TestCommandsFromOtherGoroutinesAllRunInTheirOrder(t *testing.T) {
	const senders, each = 4, 5000
	g := newGame(t, systems.Config{})
	var ran [senders]int32
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "count"}, func(p *numbered, _ ecs.Entity) error {
		if ran[p.Sender]++; p.N != ran[p.Sender] {
			return errors.New("a command is out of order")
		}
		return nil
	}))
	g.reader("frozen", func() error { runtime.Gosched(); return nil })
	g.start()
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for n := range each {
				if err := g.Send("count", ecs.Fields{"sender": sender, "n": n + 1}, 0); err != nil {
					t.Error(err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { sending.Wait(); close(done) }()
	for isLast := false; !isLast; g.Step(1) {
		select {
		case <-done:
			isLast = true
		default:
		}
	}
	testkit.Equal(t, ran, [senders]int32{each, each, each, each})
}

// chiming starts a room in which a goroutine sends a command in the middle of tick 1, as does a rule.
func chiming(t *testing.T) *game {
	g := talking(t, systems.Config{})
	g.system("chime", func() error {
		if g.Now().Number != 1 {
			return nil
		}
		sent := make(chan error)
		go func() { sent <- g.Send("say", text("outside"), 0) }()
		return errors.Join(<-sent, g.Send("say", text("rule"), 0))
	})
	g.start()
	return g
}

func TestAReplayRunsEachCommandOnceWhoeverSentIt(t *testing.T) {
	live, replayed := chiming(t), chiming(t)
	live.Inputs().Enable()
	for range 3 {
		live.Step(1)
		testkit.NoError(t, systems.NewReplayer(replayed.Room.Room).Tick(live.Inputs().Take(nil)))
	}
	live.noted("rule 2", "outside 2")
	replayed.noted("rule 2", "outside 2")
}

func TestAStateHasTheCommandsSentBeforeTheRoomsEnd(t *testing.T) {
	g := talking(t, systems.Config{})
	g.start()
	testkit.NoError(t, g.Send("say", text("in time"), 0))
	testkit.Equal(t, g.Inbox().Close(), true)
	testkit.Equal(t, errors.Is(g.Send("say", text("late"), 0), systems.ErrRoomEnded), true)
	restored := talking(t, systems.Config{})
	testkit.NoError(t, systems.Restore(restored.Room.Room, g.AppendState(nil), false))
	restored.Step(1)
	restored.noted("in time 1")
	restored.Release()
	testkit.Equal(t, errors.Is(restored.Send("say", text("late"), 0), systems.ErrRoomEnded), true)
}

func TestSystemsOnOtherThreadsAreNotOutsideCode(t *testing.T) {
	g := talking(t, systems.Config{})
	var sends [2]error
	g.reader("spread", func() error {
		var both sync.WaitGroup
		both.Add(2)
		new(parallel.Team).Run(jobFunc(func(part int) {
			both.Done()
			both.Wait()
			sends[part] = g.Send("say", text("x"), 0)
		}), 2, 2)
		return nil
	})
	g.start()
	g.Step(1)
	testkit.Equal(t, errors.Is(sends[0], ecs.ErrFrozen) && errors.Is(sends[1], ecs.ErrFrozen), true)
}

type jobFunc func(part int)

func (f jobFunc) Do(part, _ int) { f(part) }

func TestTheRunningRuleIsNamed(t *testing.T) {
	g := newGame(t, systems.Config{})
	tell := func() error { return g.note(g.RunningRule()) }
	g.OnJoin(func(ecs.Entity, any) error { return tell() })
	g.system("alone", tell)
	g.reader("first", tell)
	g.reader("second", func() error { return nil })
	g.start()
	g.join("")
	g.Step(1)
	g.noted("OnJoin", `system "alone"`, `system "first"`)
	testkit.Equal(t, g.RunningRule(), "")
}
