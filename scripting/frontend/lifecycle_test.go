package frontend_test

import (
	"reflect"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func echo(word string) string {
	return `Events:On("ping", function() print("` + word + `") end)`
}

func (r *rig) ping(want ...string) {
	r.t.Helper()
	r.Notify("ping", 0, nil)
	r.frames(1)
	r.prints(want...)
}

func TestAReloadLeavesNoOldCallbackAndHasEachEffectOnce(t *testing.T) {
	r := run(t, echo("old"))
	testkit.NoError(t, r.Reload("M", build(t, "M", `print("top") Commands:Send("hello", {}) `+echo("new"))))
	r.frames(2)
	r.prints("[M] [scripts/main.lua:1]: top", "refused: no hello")
	r.ping("new")
	if len(r.game.commands) != 1 {
		t.Errorf("sent %q", r.game.commands)
	}
}

func TestTheOldVersionRunsOnIfTheNewMainDoesNotLoad(t *testing.T) {
	r := run(t, echo("old"))
	testkit.NoError(t, r.Reload("M", build(t, "M", `print("before") Storage.x = 1 Cameras.Main.OrthographicSize = 1 error("boom")`)))
	r.ping("before", "the old version runs on", ": old")
	r.is("M", frontend.Running, "boom")
	if size := r.host.Frame().Cameras[0].Size; size != 10 {
		t.Errorf("the failed version set the camera to %v", size)
	}
	testkit.NoError(t, r.Reload("M", build(t, "M", `print(Storage.x)`)))
	r.ping("nil")
	r.is("M", frontend.Running, "")
}

func TestChangingConfigStartsAfresh(t *testing.T) {
	r := run(t, `print(Config.a .. "," .. Config.b)`, "config.json",
		`[{"key": "a", "type": "number", "value": 1, "max": 5}, {"key": "b", "type": "number", "value": 2}]`)
	for _, values := range []map[string]any{{"a": 9.0}, {"b": 3.0}} {
		testkit.NoError(t, r.SetConfig("M", values))
		r.frames(1)
	}
	testkit.ErrorContains(t, r.SetConfig("M", map[string]any{"c": 1.0}), `"c"`)
	testkit.ErrorContains(t, r.SetConfig("m", nil), `"M"`)
	testkit.NoError(t, r.Reload("M", build(t, "M", `print(Config.a)`, "config.json", `[{"key": "a", "type": "number", "value": 1}]`)))
	r.frames(1)
	r.prints("1,2", "5,2", "5,3", "a setting is left out", ": 9")
}

func TestFailuresShowInTheStatus(t *testing.T) {
	run(t, `error("boom")`).is("M", frontend.Refused, "main.lua:1]: boom")
	r := run(t, `local t = {} Scheduler:OnFrame(function() while true do t[#t+1] = ("x"):rep(1e6) .. #t end end)`)
	r.frames(5)
	r.is("M", frontend.Stopped, "not enough memory")
}

func TestTwoModulesWithOneTagBothRun(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	for _, name := range []string{"A", "B"} {
		testkit.NoError(t, r.Add(build(t, name, echo(name), "module.json", `{"Name": "`+name+`", "Tags": ["aim"], "TimeLimitMs": 1000}`), nil))
	}
	testkit.ErrorContains(t, r.Add(build(t, "A", ""), nil), "already")
	r.frames(1)
	r.ping(`"A" has the tag "aim" too`, ": A", ": B")
	testkit.NoError(t, r.Remove("A"))
	r.ping(": B")
}

func TestAPlayerRunsOneReflexModule(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", echo("a")), nil))
	testkit.ErrorContains(t, r.Add(reflex(t, "B", echo("b")), nil), "one at a time")
	r.is("A", frontend.Starting, "")
	r.accept()
	testkit.NoError(t, r.Choose(reflex(t, "B", echo("b")), nil))
	r.ping(": a")
	r.accept()
	r.ping(": b")
	r.is("A", frontend.Stopped, `"B" was chosen`)
	testkit.NoError(t, r.Remove("B"))
	r.ping()
	if stops := take[modmsg.Stop](r); len(stops) != 1 {
		t.Errorf("got %d stops", len(stops))
	}
}

func TestTheOldPairRunsOnIfTheServerRefuses(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", echo("old")), nil))
	first := r.accept()
	testkit.NoError(t, r.Reload("A", reflex(t, "A", echo("new"))))
	r.tell(modmsg.Refused{Instance: r.uploaded().Instance, Reason: "server.lua:3: bad"})
	r.ping("server.lua:3: bad", "old")
	testkit.NoError(t, r.Reload("A", reflex(t, "A", `error("boom")`)))
	r.frames(100)
	if len(r.game.sent) > 0 {
		t.Errorf("a main.lua that failed sent %+v", r.game.sent)
	}
	r.tell(modmsg.Stopped{Instance: first, Reason: "not enough memory"})
	r.ping("boom", "stopped: not enough memory")
	r.is("A", frontend.Stopped, "memory")
}

func TestUploadsAreASecondApartAndTheNewestWins(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", ""), nil))
	r.accept()
	for _, main := range []string{"x = 1", "x = 2", "x = 3"} {
		testkit.NoError(t, r.Reload("A", reflex(t, "A", main)))
		r.frames(16)
	}
	if s, _ := r.Status("A"); len(r.game.sent) > 0 || !s.Reloading {
		t.Fatalf("within a second the status is %+v, and it sent %+v", s, r.game.sent)
	}
	if start := r.uploaded(); start.Source != "-- x = 3" {
		t.Errorf("uploaded %q", start.Source)
	}
}

func TestTablesWaitForAReceiverAndStayWithinTheirPair(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", `Network:SendTable({ hello = true })
		Scheduler:Schedule(0.1, function() Network:OnTableReceived(function(t) print(t[1]) end) end)`), nil))
	number := r.uploaded().Instance
	r.tell(modmsg.Table{Instance: number, Data: []any{"early"}})
	r.tell(modmsg.Started{Instance: number})
	r.tell(modmsg.Table{Instance: number + 1, Data: []any{"stray"}})
	r.tell(modmsg.Table{Instance: number, Data: []any{"late"}})
	r.tell(modmsg.Console{Line: "from \x1b the\nserver"})
	r.frames(10)
	r.prints("from \uFFFD the\n\tserver", "early", "late")
	if got, want := take[modmsg.Table](r), []modmsg.Table{{Instance: number, Data: map[string]any{"hello": true}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("sent %+v", got)
	}
}

func TestRejoiningUploadsAndSendsInputAgain(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", `print("top") AgentInput:SetMoveDirection(1, 0)`), nil))
	r.accept()
	r.Rejoined()
	r.accept()
	r.prints("top", "top")
	if inputs := take[modmsg.Input](r); len(inputs) != 2 {
		t.Errorf("sent %+v", inputs)
	}
	r.Rejoined()
	r.tell(modmsg.Refused{Instance: r.uploaded().Instance, Reason: "uploads is off"})
	r.is("A", frontend.Refused, "uploads is off")
}

func TestRemovingAChoiceThatIsOnItsWayKeepsTheOneBefore(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", echo("a")), nil))
	r.accept()
	testkit.NoError(t, r.Choose(reflex(t, "B", echo("b")), nil))
	late := r.uploaded().Instance
	testkit.NoError(t, r.Remove("B"))
	r.tell(modmsg.Started{Instance: late})
	if start := r.uploaded(); start.Name != "A" {
		t.Errorf("uploaded %q", start.Name)
	}
	r.ping(": a")
}

func TestASlowModuleIsSuspendedAndKeepsItsLastFrameOnShow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, frontend.HeadlessConfig{})
		testkit.NoError(t, r.Add(build(t, "Slow", `local stuck Events:On("ping", function() stuck = true end)
			Scheduler:OnFrame(function() ImGui:DrawDebugText(tostring(stuck)) while stuck do end end)`,
			"module.json", `{"Name": "Slow", "TimeLimitMs": 20}`), nil))
		testkit.NoError(t, r.Add(build(t, "Other", echo("other")), nil))
		r.frames(2)
		r.ping("suspended", "other")
		r.ping("other")
		if draws := r.host.Frame().Draws; len(draws) != 1 || draws[0].Text != "nil" {
			t.Errorf("shows %+v", draws)
		}
	})
}

func TestAgentInputIsMergedAndSentWhenItChanges(t *testing.T) {
	r := run(t, `AgentInput:SetMoveDirection(1, 0) AgentInput:SetButtonState(0, true)`)
	testkit.NoError(t, r.Add(build(t, "N", `AgentInput:SetLookRotation(5, 6) AgentInput:SetButtonState(0, false)
		Events:On("ping", function() AgentInput:SetButtonState(3, true) AgentInput:SetButtonState(3, false) end)`), nil))
	r.frames(5)
	r.game.jammed = true
	r.ping()
	r.game.jammed = false
	r.frames(5)
	testkit.NoError(t, r.Remove("M"))
	r.frames(5)
	want := []modmsg.Input{
		{MoveX: 1, Buttons: 1, Pressed: 1}, {MoveX: 1, Pitch: 5, Yaw: 6, Buttons: 1},
		{MoveX: 1, Pitch: 5, Yaw: 6, Buttons: 1, Pressed: 8}, {Pitch: 5, Yaw: 6},
	}
	if got := take[modmsg.Input](r); !reflect.DeepEqual(got, want) {
		t.Errorf("sent %+v", got)
	}
}

func TestAModuleThatStopsBeingReflexEndsItsServerHalf(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(build(t, "A", "", module.ServerFile, ""), nil))
	r.accept()
	testkit.NoError(t, r.Reload("A", build(t, "A", echo("plain"))))
	r.frames(1)
	r.ping("plain")
	if len(take[modmsg.Stop](r)) != 1 {
		t.Error("the server half runs on")
	}
}
