package benchmarks

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// In this game, print(n) stands for a binding that takes n milliseconds.
var profiledGame = fstest.MapFS{
	"scripts/helper.lua": {Data: []byte("return function(n)\r\n\r\tprint(n) -- shared\r\nend")},
	"game.lua": {Data: []byte(`local helper = require("helper")
World:OnStart(function() World:Spawn({ Health = {} }) end)
World:System("heal", { query = "Health", each = function(health) health.current = health.max end })
World:System("think", { query = "Health", each = function()
  pcall(print, 7)
  helper(2)
  coroutine.wrap(function()
    print(3)
  end)()
  coroutine.wrap(print)(1)
  Events:Emit("done")
end })
Events:On("done", function() helper(4) end)`)},
}

func TestAProfileGivesEachLineItsTimeAndAddsUpToTheTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s *sampler
		spend := func(milliseconds int) {
			for range milliseconds {
				s.take()
				time.Sleep(time.Millisecond)
			}
		}
		game := testkit.Must(tickwire.LoadFS(profiledGame, "game"))
		game.Setup(func(room *tickwire.Room) error {
			return room.AddSystem(systems.Func("physics", func(*systems.Tick) error { spend(5); return nil }))
		})
		room := testkit.Must(game.NewRoom(tickwire.RoomConfig{Print: func(line string) { spend(testkit.Must(strconv.Atoi(line))) }}))
		defer room.Release()
		s = newSampler(game.ScriptsOf(room))
		totals := newTickTotals(&clientGroup{room: room})
		for range 2 {
			spend(9) // Between ticks, nothing counts.
			start := time.Now()
			if err := room.Tick(); err != nil {
				t.Fatal(err)
			}
			s.addTick(start, room.Timings())
			if err := totals.addTick(); err != nil {
				t.Fatal(err)
			}
		}
		var r Result
		totals.report(&r)
		heal := slices.IndexFunc(r.Systems, func(s SystemTime) bool { return s.Name == "heal" })
		r.Systems[heal].PerTick = 28 * time.Millisecond // In virtual time, compiled code takes none.

		p := s.profile(r.Systems, room.Systems())
		var got []string
		for _, part := range p.Parts {
			got = append(got, fmt.Sprintf("%v %v %s %s %s%s", part.PerTick, part.Share, part.Kind, part.Where, part.Source, part.Step))
		}
		want := []string{
			"28ms 0.56 compiled game.lua:3 heal",
			"7ms 0.14 line game.lua:5 pcall(print, 7)",
			"6ms 0.12 line scripts/helper.lua:3 print(n) -- shared",
			"5ms 0.1 go  physics",
			"3ms 0.06 line game.lua:8 print(3)",
			"1ms 0.02 line game.lua:10 coroutine.wrap(print)(1)",
		}
		if !slices.Equal(got, want) || p.PerTick != 50*time.Millisecond || p.Samples != 44 {
			t.Errorf("%v from %d samples:\n%q", p.PerTick, p.Samples, got)
		}
	})
}

// With the race detector, this also shows that the sampler shares nothing but what Peek reads.
func TestTheSamplerFindsTheLineOfARunningGame(t *testing.T) {
	game := testkit.Must(tickwire.LoadFS(fstest.MapFS{"game.lua": {Data: []byte(`World:System("spin", { run = function()
  for i = 1, 2000 do coroutine.wrap(function() pcall(tostring, i) end)() end
end })`)}}, "game"))
	room := testkit.Must(game.NewRoom(tickwire.RoomConfig{}))
	defer room.Release()
	measured := Result{Systems: []SystemTime{{Name: "spin", PerTick: time.Second}}}
	isTheLine := func(part Part) bool { return part.Kind == LuaLine && part.Where == "game.lua:2" }
	for attempt := 0; ; attempt++ {
		p := testkit.Must(ProfileGame(t.Context(), room, game.ScriptsOf(room), Play{Ticks: 2}, measured))
		if p.PerTick != time.Second || attempt == 1000 {
			t.Fatalf("attempt %d gives %+v", attempt, p)
		} else if slices.ContainsFunc(p.Parts, isTheLine) {
			return
		}
	}
}
