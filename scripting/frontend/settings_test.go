package frontend_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/frontend"
)

func TestAModuleStartsWithTheRecalledSettingsThatFit(t *testing.T) {
	const (
		main     = `print(Config.a .. " " .. Config.b .. " " .. Config.c)`
		settings = `[{"key": "a", "type": "number"}, {"key": "b", "type": "number"}, {"key": "c", "type": "number"}]`
	)
	r, saved := newRig(t, frontend.HeadlessConfig{}), map[string]any{"a": 1.0, "b": 2.0, "c": "unfit", "gone": true}
	r.Recall(map[string]map[string]any{"Game's": saved, "Own": saved})
	r.serve(build(t, "Game's", main, "config.json", settings))
	r.prints("1 2 0")
	testkit.NoError(t, r.Add(build(t, "Own", main, "config.json", settings), map[string]any{"b": 5.0}))
	r.frames(1)
	r.prints("1 5 0")
	if m, config := r.Module("Own"); m.Name != "Own" || len(config) != 3 || config["b"] != 5.0 {
		t.Errorf("got %q with %v", m.Name, config)
	}
}

func TestSaveStorageDoesNotWaitForItsTurn(t *testing.T) {
	first := run(t, `Scheduler:OnFrame(function() Storage.frames = (Storage.frames or 0) + 1 end)`)
	first.frames(3)
	first.SaveStorage()
	second := newRig(t, frontend.HeadlessConfig{})
	second.host.Storage = first.host.Storage
	testkit.NoError(t, second.Add(build(t, "M", `print(Storage.frames .. " frames")`), nil))
	second.frames(1)
	second.prints("4 frames")
}
