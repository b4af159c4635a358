package systems_test

import (
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func sameReports(t *testing.T, restored, steady *jungle) (report string) {
	t.Helper()
	report = steady.report()
	got, want := strings.Split(restored.report()+"\nend", "\n"), strings.Split(report+"\nend", "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("tick %d:\n got %s\nwant %s", steady.Now().Number, got[i], want[i])
		}
	}
	return report
}

func TestAGameRestoredEverySevenTicksRunsAsOneThatNeverStopped(t *testing.T) {
	var story strings.Builder
	for seed := range uint64(3) {
		visited := func(roomSeed uint64) *jungle {
			j := newJungle(t, roomSeed)
			j.Attach(visitors(func() { j.visit(seed) }))
			return j
		}
		steady, restored := visited(seed), visited(seed)
		steady.start()
		restored.start()
		for tick := range 350 {
			if tick%7 == 0 {
				state := restored.AppendState(nil)
				restored = visited(99)
				testkit.NoError(t, systems.Restore(restored.Room.Room, state, false))
			}
			steady.Step(1)
			restored.Step(1)
			story.WriteString(sameReports(t, restored, steady))
		}
	}
	for _, event := range []string{"reconnected", "away for too long", "rude", "paused", "no new players", "blinked", "watched", "died", "burnt", "echoed", "Scar"} {
		if !strings.Contains(story.String(), event) {
			t.Errorf("the games never came to %q", event)
		}
	}
}

func TestWhatIsDoneBetweenTicksSurvivesARestore(t *testing.T) {
	steady, restored := newJungle(t, 1), newJungle(t, 1)
	steady.start()
	restored.start()
	for range 300 {
		for _, j := range []*jungle{steady, restored} {
			j.visit(1)
			if b := j.beasts.Get(j.anyBeast()); b != nil {
				b.Name, b.Weight = "\xff", math.Inf(1)
			}
			j.notes = nil
		}
		steady.AppendState(nil)
		state := restored.AppendState(nil)
		restored = newJungle(t, 1)
		testkit.NoError(t, systems.Restore(restored.Room.Room, state, false))
		steady.Step(1)
		restored.Step(1)
		// A state does not hold what was settled before it was taken, and was only left to be told.
		steady.results, steady.departures, restored.results, restored.departures = nil, nil, nil, nil
		sameReports(t, restored, steady)
	}
}

// newWard has a patient from its start, who gains health on each load and in each tick.
func newWard(t *testing.T) *game {
	g := newGame(t, systems.Config{})
	heal := func() error {
		for _, h := range ecs.NewQuery1[health](g.World()).All() {
			h.Current++
		}
		return nil
	}
	g.OnStart(func() error { return g.note("start", g.Spawn(health{})) })
	g.OnLoad(func() error { return errors.Join(heal(), g.note("load")) })
	g.system("heal", heal)
	systems.OnAdded(g.Room.Room, func(_ ecs.Entity, h *health) error { return g.note("added", h.Current) })
	systems.OnChanged(g.Room.Room, func(_ ecs.Entity, old, now *health) error { return g.note(old.Current, "to", now.Current) })
	return g
}

func TestARestoreFiresOnLoadButNotOnStartOrOnAdded(t *testing.T) {
	first := newWard(t)
	first.start()
	first.Step(1)
	first.noted("start 1", "load", "added 2")
	// A replay does not save, so a save right after the restore must make no difference.
	for _, savesAtOnce := range []bool{false, true} {
		g := newWard(t)
		if testkit.NoError(t, systems.Restore(g.Room.Room, first.AppendState(nil), false)); savesAtOnce {
			g.AppendState(nil)
		}
		g.Step(1)
		g.noted("load", "2 to 3", "3 to 4")
		testkit.ErrorContains(t, systems.Restore(g.Room.Room, first.AppendState(nil), false), "already started")
	}
}

func TestDelaysKeepTheirSecondsAtAnotherTickRate(t *testing.T) {
	atRate := func(rate int) *game {
		g := newGame(t, systems.Config{TickRate: rate})
		g.command("ring", func(ecs.Entity) error { return g.note(g.Now().Number, g.Now().Seconds) })
		return g
	}
	slow, fast := atRate(10), atRate(20)
	slow.start()
	testkit.NoError(t, slow.Send("ring", nil, 3))
	slow.Step(10)
	testkit.NoError(t, systems.Restore(fast.Room.Room, slow.AppendState(nil), false))
	fast.Step(100)
	fast.noted("50 3")
}

// jungleState is of a tick that has left changes and events unheard, with commands waiting.
func jungleState(t *testing.T) []byte {
	j := newJungle(t, 1)
	j.start()
	for range 30 {
		j.visit(1)
		j.Step(1)
	}
	j.SetOpen(true)
	j.Leave(j.Players()[0])
	player := j.join("")
	testkit.NoError(t, j.ask(player, "light", nil))
	j.Submit(player, systems.Request{Name: "blink"})
	return j.AppendState(nil)
}

// The file is jungleState with 300 more entities, whose health counts up. It never changes.
func TestAStateOfVersion1StillOpens(t *testing.T) {
	state, err := os.ReadFile("testdata/version1.state")
	j := newJungle(t, 0)
	testkit.NoError(t, errors.Join(err, systems.Restore(j.Room.Room, state, false)))
	counted := j.World().Query(ecs.Filter{Store: j.World().Store("counted")}).AppendEntities(nil)
	for i, e := range counted {
		testkit.Equal(t, *j.health(e), health{Current: int32(i), Max: 300})
	}
	alike(t, []int{len(counted), int(j.Now().Number), j.Seated(), j.herd.Count()}, []int{300, 31, 3, 8})
	j.Step(1)
	testkit.Equal(t, slices.ContainsFunc(j.notes, func(note string) bool { return strings.HasPrefix(note, "blinked") }), true)
}

// restoreDamaged returns the error of Restore. A state that is accepted has to run, and to save again.
func restoreDamaged(t *testing.T, state []byte) error {
	j := newJungle(t, 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := systems.Restore(j.Room.Room, state, true)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(4<<20+200*len(state)) {
		t.Fatalf("a state of %d bytes took %d to restore", len(state), used)
	}
	if err != nil {
		testkit.ErrorContains(t, j.Start(), "make a new room")
		return err
	}
	_ = j.Tick() // the game's rules may trip over damaged values
	testkit.NoError(t, systems.Restore(newJungle(t, 1).Room.Room, j.AppendState(nil), true))
	return nil
}

func TestAStateThatIsCutAnywhereIsRefused(t *testing.T) {
	state := jungleState(t)
	for n := range len(state) {
		if err := systems.Restore(newJungle(t, 1).Room.Room, state[:n], true); !errors.Is(err, ecs.ErrBadState) {
			t.Fatalf("%d of %d bytes: got %v", n, len(state), err)
		}
	}
	testkit.ErrorContains(t, restoreDamaged(t, append(state, 0)), "left over")
	state[0] = 99
	testkit.ErrorContains(t, restoreDamaged(t, state), "has version 99")
}

// FuzzRestore replaces some bytes of a good state by others.
func FuzzRestore(f *testing.F) {
	for i := range 600 {
		damage := [][]byte{{0}, {1}, {0x7f}, {0xff, 0xff, 0xff, 0x07}, {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1}}[i%5]
		f.Add(uint16(i*7), uint8(1), damage)
	}
	var good []byte
	f.Fuzz(func(t *testing.T, at uint16, dropped uint8, damage []byte) {
		if good == nil {
			good = jungleState(t)
		}
		from := int(at) % len(good)
		_ = restoreDamaged(t, slices.Concat(good[:from], damage, good[min(from+int(dropped), len(good)):])) // damage may go unnoticed
	})
}
