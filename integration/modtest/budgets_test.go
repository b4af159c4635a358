package modtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// bring joins a player whose module is a server.lua.
func (s *server) bring(source string) *player {
	s.t.Helper()
	return s.join(fmt.Sprint("player", len(s.players)+1), reflexModule("M", "", source))
}

// figures waits for a line that starts with a word, and returns the rest of it.
func (p *player) figures(word string) string {
	p.server.t.Helper()
	_, rest, _ := strings.Cut(p.await("]: "+word+"\t"), "]: "+word+"\t")
	return strings.ReplaceAll(rest, "\t", " ")
}

func TestAServerHalfIsSuspendedAndOnTickIsNeitherReenteredNorQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).bring(`
			local first, entered = nil, {}
			Scheduler:OnTick(function()
				first = first or Time.Tick
				entered[#entered + 1] = Time.Tick - first
				if #entered == 1 then
					local last
					for i = 1, 35000 do last = i end
					print("resumed", last, Time.Tick - first, CpuLimit.CpuCycleLimit)
				elseif #entered == 4 then
					print("entered", unpack(entered))
				end
			end)`)
		testkit.Equal(t, p.figures("resumed"), "35000 3 20000") // two instructions a round
		testkit.Equal(t, p.figures("entered"), "0 4 5 6")
		testkit.Contains(t, p.await("was suspended"), "[M] [scripts/server.lua:8]", "20000 instructions")
	})
}

func TestLibraryCallsAreChargedByTheirWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).bring(`
			local function cost(text)
				local before = CpuLimit.RemainingCpuCycles
				text:upper()
				return before - CpuLimit.RemainingCpuCycles
			end
			print("dearer", cost(("x"):rep(20000)) > 10 * cost("x"))`)
		testkit.Equal(t, p.figures("dearer"), "true")
	})
}

func TestASuspendedLoopReadsTheLiveWorldAndSkipsWhatHasGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, `
			World:Component("Crate", { n = "int" })
			World:OnStart(function() for n = 1, 4 do World:Spawn({ NetComponent = {}, Crate = { n = n } }) end end)
			Commands:Define("thin", { from = "reflex", params = { keep = "int" }, run = function(params)
				local spared = false
				for e, crate in World:Query("Crate") do
					if crate.n == params.keep then
					elseif spared then e:Despawn()
					else spared, crate.n = true, 99 end
				end
			end })`)).bring(`
			Scheduler:Schedule(0.5, function()
				local rest
				for _, crate in World:Query("Crate") do
					if rest then rest[#rest + 1] = crate.n else
						rest = {}
						Commands:Send("thin", { keep = crate.n })
						for i = 1, 70000 do end
					end
				end
				print("rest", unpack(rest))
			end)`)
		testkit.Equal(t, p.figures("rest"), "99")
	})
}

func TestChargesDependOnlyOnWhatThePlayerSees(t *testing.T) {
	cost := func(near, far int) (figures string) {
		synctest.Test(t, func(t *testing.T) {
			game := openGame(fmt.Sprintf(`
				World:OnStart(function()
					for x, count in pairs({ [1] = %d, [500] = %d }) do
						for _ = 1, count do World:Spawn({ NetComponent = {}, Agent = {}, Position = { x = x } }) end
					end
				end)
				Players:OnJoin(function(player)
					World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = player }, Position = {}, Sight = { radius = 10 } })
				end)`, near, far))
			game["game.json"] = `{"uploads": "any", "visibility": "sight"}`
			figures = serve(t, testgame.Load(t, game)).bring(`Scheduler:Schedule(0.5, function()
				local before = CpuLimit.RemainingCpuCycles
				Agents:GetEnemies()
				for _ in World:Query("Position") do end
				print("cost", before - CpuLimit.RemainingCpuCycles)
			end)`).figures("cost")
		})
		return figures
	}
	if few, hidden, seen := cost(2, 0), cost(2, 200), cost(20, 0); few != hidden || few == seen {
		t.Errorf("2 agents cost %s, with 200 hidden ones %s, and 20 cost %s", few, hidden, seen)
	}
}

// It runs in real time, since virtual time stands still while scripts run.
func TestInAFullTickTheScriptThatFinishesComesFirstAndTheOthersTakeTurns(t *testing.T) {
	game := openGame("")
	game["game.json"] = `{"uploads": "any", "tickRate": 500}`
	s := serve(t, testgame.Load(t, game))
	var endless []*player
	for range 16 {
		endless = append(endless, s.bring(`
			local last, waits = Time.Tick, 0
			while true do
				local now = Time.Tick
				if now > last + 1 then
					waits = waits + 1
					if waits == 3 then print("took turns") end
				end
				last = now
			end`))
	}
	for _, p := range endless {
		p.await("took turns")
	}
	quick := s.bring(`
		local ticks = {}
		Scheduler:OnTick(function()
			ticks[#ticks + 1] = Time.Tick
			if #ticks == 21 then print("span", ticks[21] - ticks[1]) end
		end)`)
	testkit.Equal(t, quick.figures("span"), "20")
}

func TestNoScriptHoldsUpTheRoomOrAnotherPlayersScript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, loadOpenGame(t, ""))
		for _, work := range []string{
			`while true do end`,
			`while true do pcall(function() while true do end end) end`,
			`local function f() return 1 + f() end  f()`,
			`local text = "x"  while true do text = text .. text end`,
			`print(("x"):rep(1e12))`,
			`print(("a"):rep(100):find(("a*"):rep(30) .. "b"))`,
			`table.sort({ 3, 2, 1 }, function() while true do end end)`,
		} {
			s.bring(`Scheduler:OnTick(function() print("began") ` + work + ` end)`).await("began")
		}
		steady := s.bring(`local runs = 0
			Scheduler:OnTick(function() runs = runs + 1  if runs % 30 == 0 then print("runs", runs) end end)`)
		steady.await("runs\t30")
		from := steady.Replica().Tick()
		steady.await("runs\t90")
		if ticks := steady.Replica().Tick() - from; ticks < 59 || ticks > 61 {
			t.Errorf("60 runs took %d ticks", ticks)
		}
	})
}

func TestAServerHalfHasNoCoroutinesFilesOrGlobalsOfTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, `secret = 1`)).bring(
			`print("found", coroutine, io, os and os.execute, dofile, loadfile, package.loadlib, debug, secret)`)
		testkit.Equal(t, p.figures("found"), strings.Join(slices.Repeat([]string{"nil"}, 8), " "))
	})
}

func TestAServerHalfPastItsMemoryIsStoppedAndItsPlayerTold(t *testing.T) {
	keeping := func(kib int) string {
		return fmt.Sprintf(`local kept = {}
			Scheduler:OnTick(function()
				if #kept < %d then pcall(function() kept[#kept + 1] = ("x"):rep(64 * 1024) .. #kept end) else print("kept it all") end
			end)`, kib/64)
	}
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, loadOpenGame(t, ""))
		modest, greedy := s.bring(keeping(1536)), s.bring(keeping(2560))
		testkit.Contains(t, greedy.await("stopped"), "[M]", "not enough memory")
		modest.await("kept it all")
		testkit.Equal(t, greedy.settle("M").State, frontend.Stopped)
		testkit.Equal(t, modest.settle("M").State, frontend.Running)
	})
}

func TestUploadsPastTheServersMemoryAreRefusedUntilSomeIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, loadOpenGame(t, ""), func(c *tickwire.ServerConfig) { c.ModuleMemoryMiB = 4 })
		first := s.bring("print(1)")
		testkit.Equal(t, first.settle("M").State, frontend.Running)
		testkit.Equal(t, s.bring("print(2)").settle("M").State, frontend.Running)
		testkit.Contains(t, s.bring("print(3)").await("not started"), "no memory left")
		first.leave()
		testkit.Equal(t, s.bring("print(4)").settle("M").State, frontend.Running)
	})
}

func TestAServerHalfHasAtMost256KiB(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, loadOpenGame(t, ""))
		largest := `print("ran")`
		largest += strings.Repeat(" ", modmsg.MaxSource-len(largest))
		testkit.Equal(t, len(largest), 256<<10)
		s.bring(largest).await("ran")

		p, m := s.join("bob"), testgame.Module(t, reflexModule("M", "", largest))
		m.Server += " " // past the loader, which would refuse it first
		testkit.NoError(t, p.Modules().Add(m, nil))
		testkit.Contains(t, p.settle("M").Reason, "the limit is 262144")
	})
}

func TestUploadsAreASecondApartAndTheLastSaveWins(t *testing.T) {
	version := func(n int) string { return fmt.Sprintf(`print("version", %d, Time.Tick)`, n) }
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).bring(version(0))
		for n := 1; n <= 30; n++ {
			p.server.play(100 * time.Millisecond)
			testkit.NoError(t, p.Modules().Reload("M", testgame.Module(t, reflexModule("M", "", version(n)))))
		}
		p.await("version\t30")
		last := -p.TickRate()
		for _, line := range p.lines("version") {
			var n, tick int
			_, err := fmt.Sscanf(line, "[M] [scripts/server.lua:1]: version\t%d\t%d", &n, &tick)
			testkit.NoError(t, err)
			if tick-last < p.TickRate() {
				t.Errorf("version %d started in tick %d, and the one before in tick %d", n, tick, last)
			}
			last = tick
		}
	})
}

func TestAClientHalfIsSuspendedAndGoesOnInTheNextFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := plainModule("Slow", `
			local entered = 0
			Scheduler:OnFrame(function()
				entered = entered + 1
				local from = Time.Tick
				while Time.Tick < from + 5 do end -- the replica moves only between frames
				print("entered", entered)
				while true do end
			end)`)
		slow["module.json"] = `{"Name": "Slow", "TimeLimitMs": 2}`
		p := serve(t, loadOpenGame(t, "")).join("ann", slow, plainModule("Other", `Scheduler:Schedule(0.5, function() print("on time") end)`))
		testkit.Equal(t, p.figures("entered"), "1")
		testkit.Contains(t, p.await("was suspended"), "[Slow] [scripts/main.lua:6]", "2ms", "next frame")
		p.await("on time")
		testkit.Equal(t, p.settle("Slow").State, frontend.Running)
	})
}
