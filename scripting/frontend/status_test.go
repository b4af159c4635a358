package frontend_test

import (
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
)

func (r *rig) status(name string) frontend.Status {
	s, _ := r.Status(name)
	return s
}

func TestAnEndlessTopLevelIsNamedAndReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const notice = "[scripts/main.lua:2]: " + modmsg.StallNotice
		endless := build(t, "M", "\nwhile true do end", "module.json", `{"Name": "M", "TimeLimitMs": 1}`)
		r := newRig(t, frontend.HeadlessConfig{})
		testkit.NoError(t, r.Add(endless, nil))
		r.frames(60)
		r.prints("suspended", notice)
		testkit.Equal(t, r.status("M"), frontend.Status{Name: "M", State: frontend.Starting, Problem: notice})

		testkit.NoError(t, r.Reload("M", build(t, "M", echo("mended"))))
		r.frames(1)
		testkit.NoError(t, r.Reload("M", endless))
		r.frames(60)
		r.ping(notice, "mended")
		testkit.Equal(t, r.status("M"), frontend.Status{Name: "M", State: frontend.Running, Reloading: true, Problem: notice})

		testkit.NoError(t, r.Reload("M", build(t, "M", "")))
		r.frames(1)
		testkit.Equal(t, r.status("M"), frontend.Status{Name: "M", State: frontend.Running})
	})
}

func TestAnEndlessServerScriptDoesNotBlockItsFix(t *testing.T) {
	const notice = "[scripts/server.lua:1]: " + modmsg.StallNotice
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, r.Add(reflex(t, "A", echo("endless")), nil))
	r.uploaded()
	r.tell(modmsg.Console{Line: "[A] " + notice})
	testkit.Equal(t, r.status("A").Problem, notice)
	testkit.NoError(t, r.Reload("A", reflex(t, "A", echo("mended"))))
	r.accept()
	r.ping(notice, "mended")
	testkit.Equal(t, r.status("A"), frontend.Status{Name: "A", Reflex: true, State: frontend.Running})
}

func TestACallbacksErrorShowsUntilTheNextVersion(t *testing.T) {
	r := run(t, `Scheduler:OnFrame(function() error("boom") end)`)
	testkit.Equal(t, r.status("M").Problem, "[scripts/main.lua:1]: boom")
	testkit.NoError(t, r.Reload("M", build(t, "M", "")))
	r.frames(1)
	testkit.Equal(t, r.status("M").Problem, "")
}

func TestARefusedVersionLeavesTheCodeAndSettingsThatRun(t *testing.T) {
	r := run(t, `assert(Config.a < 5) print(Config.a .. "," .. Config.b)`, "config.json",
		`[{"key": "a", "type": "number", "value": 1}, {"key": "b", "type": "number"}]`)
	working, _ := r.Module("M")
	for _, fail := range []func() error{
		func() error { return r.SetConfig("M", map[string]any{"a": 9.0}) },
		func() error { return r.Reload("M", build(t, "M", `error("boom")`)) },
	} {
		testkit.NoError(t, fail())
		r.frames(1)
		if m, config := r.Module("M"); m != working || config["a"] != 1.0 {
			t.Fatalf("the settings are %v, of the main.lua %q", config, m.Main)
		}
	}
	testkit.NoError(t, r.SetConfig("M", map[string]any{"b": 2.0}))
	r.frames(1)
	r.prints("1,0", "runs on", "runs on", "1,2")
}

func TestTheGamesModuleIsTheGamesAgainIfThePlayersOwnIsRefused(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	r.serve(build(t, "M", ""))
	testkit.NoError(t, r.Add(build(t, "M", `error("boom")`), nil))
	r.frames(1)
	testkit.Equal(t, r.status("M").FromGame, true)
	r.serve(build(t, "M", echo("updated")))
	r.ping("boom", "updated")
}

func TestOnlyAnotherChoiceSupersedesAModule(t *testing.T) {
	r := newRig(t, frontend.HeadlessConfig{})
	var number uint32
	for _, name := range []string{"A", "B", "A"} {
		testkit.NoError(t, r.Choose(reflex(t, name, ""), nil))
		number = r.accept()
	}
	r.tell(modmsg.Stopped{Instance: number, Reason: "not enough memory"})
	testkit.Equal(t, r.status("A").Superseded, false)
	testkit.Equal(t, r.status("B").Superseded, true)
}
