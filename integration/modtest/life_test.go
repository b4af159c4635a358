package modtest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// beat returns a script that keeps printing the value of an expression.
func beat(expression string) string {
	return `Scheduler:OnInterval(0.25, function() print("beat " .. ` + expression + `) end)`
}

// beating returns a Reflex module whose halves beat a word, each with its side.
func beating(name, word string) testkit.Files {
	return reflexModule(name, beat(`"main `+word+`"`), beat(`"server `+word+`"`))
}

// beats plays for a second, and returns the different beats in it, sorted.
func (p *player) beats() string {
	before := len(p.lines("]: beat "))
	p.server.play(time.Second)
	var heard []string
	for _, line := range p.lines("]: beat ")[before:] {
		_, text, _ := strings.Cut(line, "]: beat ")
		heard = append(heard, text)
	}
	slices.Sort(heard)
	return strings.Join(slices.Compact(heard), ", ")
}

// offering returns a game with these settings and modules of its own.
func offering(settings string, modules ...testkit.Files) testkit.Files {
	game := testkit.Files{"game.json": settings, "game.lua": ""}
	for i, m := range modules {
		for path, text := range m {
			game[fmt.Sprintf("modules/m%d/%s", i, path)] = text
		}
	}
	return game
}

func TestAPlayerRunsManyPlainModulesAndOneReflexModule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).join("ann", plainModule("A", beat(`"a"`)), plainModule("B", beat(`"b"`)), beating("One", "one"))
		p.settle("One")
		second := testgame.Module(t, beating("Two", "two"))
		testkit.Contains(t, fmt.Sprint(p.Modules().Add(second, nil)), `"One" and "Two" are both Reflex modules`)
		testkit.Equal(t, p.beats(), "a, b, main one, server one")

		testkit.NoError(t, p.Modules().Choose(second, nil))
		p.settle("Two")
		testkit.Equal(t, p.beats(), "a, b, main two, server two")
		testkit.Equal(t, p.settle("One").State, frontend.Stopped)
	})
}

func TestModulesWithOneTagBothRunWithAWarning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plain, reflex := plainModule("A", beat(`"a"`)), beating("B", "b")
		plain["module.json"] = `{"Name": "A", "Tags": ["aim"]}`
		reflex["module.json"] = `{"Name": "B", "Tags": ["aim"], "IsReflex": true}`
		p := serve(t, loadOpenGame(t, "")).join("ann", plain, reflex)
		testkit.Contains(t, p.await("warning"), `[B] warning: "A" has the tag "aim" too`)
		testkit.Equal(t, p.beats(), "a, main b, server b")
	})
}

func TestAGamesPlainModulesRunEverywhereAndItsReflexModulesOnceChosen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Load(t, offering("{}", plainModule("Hud", beat(`"hud"`)), beating("Aim", "aim"))))
		ann, bob := s.join("ann"), s.join("bob")
		s.until("the game's modules", ann.Modules().Settled)
		testkit.Equal(t, fmt.Sprint(ann.Modules().Offered()), "[Aim]")
		testkit.NoError(t, ann.Modules().ChooseOffered("Aim", nil))
		ann.settle("Aim")
		testkit.Equal(t, ann.beats(), "hud, main aim, server aim")
		testkit.Equal(t, bob.beats(), "hud")
	})
}

func TestEachPlayerHasAnInstanceWithItsOwnConfig(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := reflexModule("M", beat(`"main " .. Config.n`), `sum = (sum or 0) + Config.n `+beat(`"server " .. sum`))
		m["config.json"] = `[{"key": "n", "type": "number", "value": 1, "max": 9}]`
		s := serve(t, loadOpenGame(t, ""))
		ann, bob := s.join("ann", m), s.join("bob")
		testkit.NoError(t, bob.Modules().Add(testgame.Module(t, m), map[string]any{"n": 5.0}))
		bob.settle("M")
		testkit.Equal(t, bob.beats(), "main 5, server 5")

		testkit.NoError(t, bob.Modules().SetConfig("M", map[string]any{"n": 70.0}))
		bob.settle("M")
		testkit.Equal(t, bob.beats(), "main 9, server 9")
		testkit.Equal(t, ann.beats(), "main 1, server 1")
	})
}

func TestUploadsFollowTheGamesPolicy(t *testing.T) {
	const notListed = "only the server.lua of the game's own modules"
	listed := beating("Listed", "listed")
	for settings, refusals := range map[string]struct{ ofCopy, ofOther string }{
		`{}`:                    {"", notListed},
		`{"uploads": "listed"}`: {"", notListed},
		`{"uploads": "any"}`:    {"", ""},
		`{"uploads": "off"}`:    {`"off"`, `"off"`},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := serve(t, testgame.Load(t, offering(settings, listed)))
			for source, refusal := range map[string]string{listed[module.ServerFile]: refusals.ofCopy, listed[module.ServerFile] + " ": refusals.ofOther} {
				p := s.join("ann", reflexModule("Own", "", source))
				status := p.settle("Own")
				if runs := p.beats() == "server listed"; runs != (refusal == "") || !strings.Contains(status.Reason, refusal) {
					t.Errorf("with %s, %q runs: %v; %+v", settings, source, runs, status)
				}
			}
		})
	}
}

// It runs in real time, since a watcher waits on the operating system.
func TestAWatchingServerAcceptsAnyUpload(t *testing.T) {
	dir := t.TempDir()
	testkit.NoError(t, os.CopyFS(dir, testkit.FS(offering(`{"uploads": "listed"}`))))
	game, err := tickwire.Load(dir)
	testkit.NoError(t, err)
	p := serve(t, game, func(c *tickwire.ServerConfig) { c.Watch = true }).join("ann", beating("M", "own"))
	p.await("server own")
}

func TestTablesWaitForEitherHalfsReceiver(t *testing.T) {
	const late = `for n = 1, 3 do Network:SendTable({ n }) end
		Scheduler:Schedule(2, function()
			local got = ""
			Network:OnTableReceived(function(t) got = got .. t[1]  print("got " .. got) end)
		end)`
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).join("ann", reflexModule("M", late, late))
		p.await("main.lua:4]: got 123")
		p.await("server.lua:4]: got 123")
		p.server.play(time.Second)
		testkit.Equal(t, len(p.lines("got")), 6)
	})
}

func TestAReloadReplacesBothHalvesAndNoOldCallbackFires(t *testing.T) {
	chatty := func(word string) testkit.Files {
		half := beat(`"`+word+`"`) + `
			Scheduler:OnInterval(0.1, function() Network:SendTable({ "` + word + `" }) end)
			Network:OnTableReceived(function(t) print("beat ` + word + ` hears " .. t[1]) end)
			Scheduler:Schedule(3, function() print("late ` + word + `") end)`
		return reflexModule("M", half, half)
	}
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).join("ann", chatty("old"))
		p.await("old hears old")
		testkit.NoError(t, p.Modules().Reload("M", testgame.Module(t, chatty("new"))))
		p.settle("M")
		testkit.Equal(t, p.beats(), "new, new hears new")
		p.await("main.lua:4]: late new")
		p.await("server.lua:4]: late new")
		testkit.Equal(t, fmt.Sprint(p.lines("late old"), p.lines("old hears new"), p.lines("new hears old")), "[] [] []")
	})
}

func TestCodeThatDoesNotLoadLeavesBothOldHalvesRunning(t *testing.T) {
	for _, file := range []string{module.MainFile, module.ServerFile} {
		synctest.Test(t, func(t *testing.T) {
			p := serve(t, loadOpenGame(t, "")).join("ann", beating("M", "old"))
			p.settle("M")
			broken := beating("M", "new")
			broken[file] += "\nerror('boom')"
			testkit.NoError(t, p.Modules().Reload("M", testgame.Module(t, broken)))
			testkit.Contains(t, p.await("the old version runs on"), file+":2", "boom")
			testkit.Equal(t, p.settle("M").State, frontend.Running)
			testkit.Equal(t, p.beats(), "main old, server old")
		})
	}
}

func TestAReconnectKeepsTheServerHalfRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).join("ann", reflexModule("M",
			`local last
			Network:OnTableReceived(function(t)
				if last and t.tick ~= last + 1 then print("gap", last, t.tick) end
				last = t.tick
				if t.count == 400 then print("counted") end
			end)`,
			`print("began")
			local count = 0
			Scheduler:OnTick(function() count = count + 1  Network:SendTable({ tick = Time.Tick, count = count }) end)`))
		p.settle("M")
		p.line.Cut(transport.Both, 5*time.Second)
		p.await("counted")
		testkit.Equal(t, p.Stats().Reconnects, 1)
		testkit.Equal(t, len(p.lines("began")), 1)
		testkit.Equal(t, fmt.Sprint(p.lines("gap")), "[]")
	})
}

func TestTheServerHalfsConsoleIsItsPlayersAloneAndLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, loadOpenGame(t, ""))
		bob := s.join("bob")
		ann := s.join("ann", reflexModule("M", "", `print("hello")
			Scheduler:Schedule(0.1, function() error("boom") end)
			Scheduler:Schedule(1, function() Scheduler:OnTick(function() for i = 1, 50 do print("flood") end end) end)`))
		testkit.Equal(t, ann.await("hello"), "[M] [scripts/server.lua:1]: hello")
		testkit.Contains(t, ann.await("boom"), "[M] [scripts/server.lua:2]: ")
		ann.await("flood")
		s.play(3 * time.Second)
		if got := len(ann.lines("flood")); got > 5*64 {
			t.Errorf("%d of 4,500 lines arrived", got)
		}
		ann.await("lines were dropped")
		testkit.Equal(t, fmt.Sprint(bob.host.Console(), s.printed()), "[] []")
	})
}
