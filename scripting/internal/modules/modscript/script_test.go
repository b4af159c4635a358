package modscript

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestASuspendedTickGoesOnAndIsNotQueuedUp(t *testing.T) {
	r := server(t, `Scheduler:OnTick(function()
		local from = Time.Tick
		if from == 1 then `+burn+burn+burn+` end
		print(from, Time.Tick) end)`)
	if report := r.step(1); !report.Suspended || report.Used != vm.ModuleBudget {
		t.Errorf("got %+v", report)
	}
	r.step(2)
	if len(r.lines) != 1 || !strings.HasPrefix(r.lines[0], "[M] [server.lua:3]: the script used up its budget of 20000") {
		t.Errorf("the warnings are %q", r.lines)
	}
	r.step(3)
	r.expect("1 4", "5 5", "6 6")
}

func TestLoadRunsOnlyTheTopLevel(t *testing.T) {
	r := server(t, `Scheduler:OnTick(function() print("tick") end)`+burn)
	for _, loaded := range []bool{false, true, true} {
		if _, err := r.Load(Budget{}); err != nil || r.Loaded() != loaded {
			t.Fatalf("loaded: %v, %v", r.Loaded(), err)
		}
	}
	r.step(1)
	r.expect("tick")
}

func TestACallbacksErrorIsReportedOnceAndTheOthersGoOn(t *testing.T) {
	r := server(t, "Scheduler:OnTick(function() error('oops') end)\nScheduler:OnTick(function() print('a\\27b') end)")
	r.step(2)
	if want := []string{"[M] [server.lua:1]: oops", "[M] [server.lua:2]: a\uFFFDb", "[M] [server.lua:2]: a\uFFFDb"}; !slices.Equal(r.lines, want) {
		t.Errorf("got %q", r.lines)
	}
}

func TestWhatEndsAScript(t *testing.T) {
	const hold = `AgentInput:SetButtonState(0, true) `
	for source, want := range map[string]string{
		`error("oops")`: "[M] [server.lua:1]: oops",
		`local t = {} Scheduler:OnTick(function() while true do t[#t+1] = {} end end)`:                                "not enough memory",
		`Scheduler:OnTick(function() local s = ("x"):rep(1e5) Scheduler:Schedule(1e9, function() return s end) end)`:  "not enough memory",
		`local t = {} Scheduler:OnTick(function() while true do t[#t+1] = World:Store(("x"):rep(200) .. #t) end end)`: "not enough memory",
	} {
		r := server(t, hold+source)
		var err error
		for n := 0; n < 500 && err == nil; n++ {
			_, err = r.Step(Budget{})
		}
		if _, located := errors.AsType[*vm.Error](err); !located || !strings.Contains(err.Error(), want) {
			t.Fatalf("%s: got %v", source, err)
		}
		if _, again := r.Step(Budget{}); !errors.Is(again, err) || r.Controls != (Controls{}) || len(r.world.Stores()) > 1 {
			t.Errorf("%s: afterwards: %v, %+v, %d stores", source, again, r.Controls, len(r.world.Stores()))
		}
	}
}

func TestWallTimeSuspends(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slept := 0
		r := newRig(t).start(api.Client, `for i = 1, 1e9 do if i % 1000 == 0 then print(i) end end`, func(c *Config) {
			c.Console = func(string) { slept++; time.Sleep(time.Millisecond) }
		})
		report, err := r.Step(Budget{Time: 5 * time.Millisecond})
		if err != nil || !report.Suspended || slept < 5 || slept > 8 {
			t.Errorf("got %+v, %v after %d ms", report, err, slept)
		}
		still := newRig(t).start(api.Client, `while true do end`)
		if report, _ := still.Step(Budget{Time: time.Millisecond}); !report.Suspended {
			t.Error("a loop went on while the clock stood still")
		}
	})
}

func TestRunningOutBetweenCallbacksDoesNotHideTheLineOfASuspension(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lines []string
		r := newRig(t).start(api.Client, "Scheduler:OnFrame(function()\nwhile true do end end)\nprint('stall')", func(c *Config) {
			c.Console = func(line string) { lines = append(lines, line); time.Sleep(time.Second) }
		})
		for range 4 {
			if report, err := r.Step(Budget{Time: 2 * time.Millisecond}); err != nil || !report.Suspended {
				t.Fatalf("got %+v, %v", report, err)
			}
		}
		want := []string{
			"[M] [main.lua:3]: stall",
			"[M] [main.lua]: the script used up its budget of 2ms and was suspended between two callbacks; the rest run in the next frame",
			"[M] [main.lua:2]: the script used up its budget of 2ms and was suspended; it goes on from here in the next frame",
		}
		if !slices.Equal(lines, want) {
			t.Errorf("got %q", lines)
		}
	})
}

func TestTimers(t *testing.T) {
	for _, side := range []api.Side{api.Client, api.Server} {
		r := newRig(t).start(side, `
			local every
			every = Scheduler:OnInterval(0.1, function() print("every", Time.Tick) if Time.Tick > 6 then every:Cancel() end end)
			Scheduler:Schedule(0.2, function() print("once", Time.Tick) end)
			Scheduler:Schedule(0.1, print):Cancel()
			print(Time:SecondsToTick(0.52), Time:TickToSeconds(15), CpuLimit.CpuCycleLimit)
			assert(CpuLimit.RemainingCpuCycles < 20000 and CpuLimit.RemainingCpuTime > 0.9 and CpuLimit.RemainingCpuTime < 1)`)
		r.step(30)
		r.expect("16 0.5 20000", "every 4", "every 7", "once 7")
	}
}

func TestCanceledSubscriptionsDoNotPileUp(t *testing.T) {
	r := server(t, `while true do Scheduler:Schedule(1, print):Cancel() end`)
	if r.step(50); cap(r.scheduler.timers) > 16 {
		t.Errorf("there is room for %d timers", cap(r.scheduler.timers))
	}
}

func TestPrintsAreLimitedAndDoNotCrowdOutErrors(t *testing.T) {
	r := server(t, `Scheduler:Schedule(0, function() local s = ("x"):rep(1500) for i = 1, 100 do print(s) end error("oops") end)`)
	if _, err := r.Step(Budget{Instructions: 1e6}); err != nil {
		t.Fatal(err)
	}
	r.step(1)
	if texts := r.printed(); len(texts) != 66 || len(texts[0]) > 1100 || texts[64] != "oops" || !strings.HasPrefix(texts[65], "36 lines were dropped") {
		t.Errorf("got %d lines: %.40q", len(texts), texts)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	const aim = "Agents:GetLocalAgent().Aim"
	for side, cases := range map[api.Side]map[string]string{
		api.Client: {
			`Scheduler:OnTick(print)`:          "Scheduler:OnTick is only available in server.lua",
			aim + `:SetAimTarget(Vector3.one)`: "Aim:SetAimTarget is only available in server.lua",
			aim + `:ResetAimTarget()`:          "Aim:ResetAimTarget is only available in server.lua",
			`Events:OnAdded("Helth", print)`:   `did you mean "Health"`,
		},
		api.Server: {
			`Scheduler:OnFrame(print)`:                                         "Scheduler:OnFrame is only available in main.lua",
			`Events:OnChanged("Health", print)`:                                "Events:OnChanged is only available in main.lua",
			`Scheduler:Schedule(0/0, print)`:                                   "must be 0 or more",
			`for i = 1, 5000 do Scheduler:OnTick(print) end`:                   "4096 callbacks",
			`Agents:GetEnemies()[1].Aim:SetAimTarget(Vector3.one)`:             "only on your own agent",
			aim + `:SetAimTarget(Vector3.new(1e300, 0, 0))`:                    "finite",
			aim + `:SetAimTarget(Vector3.one, {})`:                             "must be an agent",
			`AgentInput:SetMoveDirection(Vector2.new(0/0, 0))`:                 "finite",
			`AgentInput:SetLookRotation(1)`:                                    "two numbers",
			`AgentInput:SetButtonState(32, true)`:                              "from 0 to 31",
			`return EInputButton.Fier`:                                         `did you mean "Fire"`,
			`World:First("Health").Health.current = 1`:                         "read-only",
			`World:Store("main"):Clear()`:                                      "read-only",
			`World:Near({}, 1)`:                                                "no x, y or z",
			`Commands:Send("c", { f = print })`:                                "function is not data",
			`Commands:Send("c", { 1 })`:                                        "by name",
			`Commands:Send("c", {}, { onresult = print })`:                     `did you mean "onResult"`,
			`local t = {} t.t = t Network:SendTable(t)`:                        "cycle",
			`local t = {} for i = 1, 32 do t = { t } end Network:SendTable(t)`: "more than 32 deep",
			`for i = 1, 9 do Network:SendTable({}) end`:                        "more than 8 tables in one tick",
			`Network:SendTable({ ("x"):rep(17000) })`:                          "larger than 16 KiB",
			`for i = 1, 2 do Network:SendTable({ ("x"):rep(9000) }) end`:       "more than 16 KiB in one tick",
		},
	} {
		for source, want := range cases {
			r := newRig(t)
			r.spawnAgent("other", 1)
			if _, err := r.start(side, source).Step(Budget{Instructions: 1e6}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", source, err, want)
			}
		}
	}
}

func TestTheOwnerAddsSettingsClassesAndCallbacks(t *testing.T) {
	var clicked *Subscription
	text := lua.LNil
	r := newRig(t).start(api.Client, `print(Config.on, Config.tint == Color.new(1, 0, 0, 1), Early, Far)
		Box:OnClick(print) Box.text = "hi" print(Box.text, (pcall(function() Box.text = {} end)))`, func(c *Config) {
		c.Settings = map[string]any{"on": true, "tint": map[string]any{"r": 1.0, "g": 0.0, "b": 0.0, "a": 1.0}}
		c.Prepare = func(L *lua.LState) { L.SetGlobal("Early", lua.LString("early")) }
	})
	r.Bind(api.Class{Name: "Far", Global: true, Side: api.Server})
	r.Bind(api.Class{Name: "Box", Global: true, Side: api.Client, Members: []api.Member{
		{Name: "OnClick", Signature: "(handler: fun())", Run: func(L *lua.LState) int { clicked = r.Callbacks.Subscribe(L, L.ToFunction(2)); return 0 }},
		{Name: "text", Signature: "string", Run: func(L *lua.LState) int { return api.Result(L, text) },
			Set: func(L *lua.LState) int { text = L.Get(3); return 0 }},
	}})
	r.step(1)
	clicked.Post(lua.LString("click"))
	r.Callbacks.Post(r.State.L.GetGlobal("print").(*lua.LFunction), lua.LString("posted"))
	r.step(1)
	clicked.Post(lua.LString("too late"))
	clicked.Cancel()
	r.step(1)
	r.expect("true true early nil", "hi false", "click", "posted")
}

func TestScriptsShareNothing(t *testing.T) {
	r := newRig(t)
	r.start(api.Server, `getmetatable(Agents:GetAll()).__index = nil string.mark, Config.mark, mark = 1, 1, 1`).step(1)
	r.start(api.Server, `print(Agents:GetAll().Length, string.mark, Config.mark, mark)`).step(1)
	r.expect("1 nil nil nil")
}

func TestEveryDescribedMemberIsBound(t *testing.T) {
	for _, side := range []api.Side{api.Client, api.Server} {
		source := ""
		for _, class := range Classes() {
			for _, m := range class.Members {
				if class.Global && side.Has(m.Side) && class.Name != "Config" {
					source += "assert(" + class.Name + "." + m.Name + ")\n"
				}
			}
		}
		newRig(t).start(side, source).step(1)
		if strings.Contains(source, "Spawn") || strings.Contains(source, "OnTick") != (side == api.Server) {
			t.Errorf("%v has:\n%s", side, source)
		}
	}
}
