package modscript

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestTablesArriveWithoutFunctionsAndObjects(t *testing.T) {
	from := newRig(t).start(api.Client, `print(Network:SendTable({
		"a", print, "c", [1000] = true, [1.5] = 2, [false] = "no", [{}] = 1, list = { 1, 2 },
		v = Vector3.one, e = Players:GetLocal(), agent = Agents:GetLocalAgent(), api = Time }))`)
	from.step(1)
	from.expect("true")
	want := map[any]any{1.0: "a", 3.0: "c", 1000.0: true, 1.5: 2.0, false: "no", "list": []any{1.0, 2.0}}
	if !reflect.DeepEqual(from.tables, []any{want}) {
		t.Fatalf("sent %v", from.tables)
	}
	to := server(t, `for _ = 1, 2 do Network:OnTableReceived(function(t)
		print(t[1], t[2], t[3], t[1000], t[1.5], t[false], #t.list) t[1] = "edited" end) end`)
	to.receive(from.tables[0])
	to.step(1)
	to.expect("a nil c true 2 no 2", "a nil c true 2 no 2")
}

func TestWhateverCanBeSentCanBeReceived(t *testing.T) {
	r := server(t, `for _, item in ipairs({ true, 1, "", {}, { a = 1 } }) do
		local t, n = {}, 1
		repeat
			for i = #t + 1, n do t[i] = item end
			n = n + 200 `+burn+`
		until not pcall(Network.SendTable, Network, t)
	end`)
	for !r.Loaded() {
		r.step(1)
	}
	for _, table := range r.tables {
		if b := measure(table); r.Network.admit(table, b) != nil {
			t.Errorf("refused %+v", b)
		}
	}
	if len(r.tables) < 50 {
		t.Errorf("only %d tables were sent", len(r.tables))
	}
}

func TestMessagesWaitInOrderForAReceiver(t *testing.T) {
	r := server(t, `Scheduler:OnInterval(1, function()
		local once once = Network:OnTableReceived(function(t) once:Cancel() print(t[1]) end) end)`)
	for n := range maxWaiting {
		r.receive([]any{float64(n)})
	}
	for _, refused := range []any{[]any{0.0}, "text", []any{r.me}, []any{strings.Repeat("x", maxTableBytes)}} {
		if r.Network.Receive(refused) == nil || len(r.printed()) != 1 {
			t.Errorf("%.20v was taken, or dropped without a word", refused)
		}
	}
	r.step(95)
	r.expect("0", "1", "2")
}

func TestAMessageCannotPassTheMemoryCap(t *testing.T) {
	r := server(t, `Network:OnTableReceived(print)`)
	var sparse []any
	for range 500 {
		sparse = append(sparse, map[any]any{250.0: true}) // Each is padded up to its key.
	}
	r.receive(sparse)
	if _, err := r.Step(Budget{Instructions: 1e8}); !errors.Is(err, vm.ErrMemory) {
		t.Errorf("got %v", err)
	}
}

func TestCommandsReportTheirOutcome(t *testing.T) {
	r := server(t, `local me = Agents:GetLocalAgent()
		Commands:Send("a", { who = me, e = me.Entity, at = Vector2.new(1, 2) }, { onResult = print })
		Commands:Send("b", nil, { onResult = print })
		Commands:Send("c")`)
	r.step(1)
	want := map[string]any{"who": r.mine, "e": r.mine, "at": map[string]any{"x": 1.0, "y": 2.0}}
	if c := r.commands[0]; c.name != "a" || !reflect.DeepEqual(c.params, want) {
		t.Errorf("sent %v", c)
	}
	r.commands[0].done(nil)
	r.commands[1].done(errors.New("no mana"))
	r.commands[2].done(errors.New("unknown"))
	r.step(2)
	r.expect(`command "c" was refused: unknown`, "true", "false no mana")
	if len(r.Callbacks.active) != 0 {
		t.Error("an answered command is still held")
	}
}

func TestEventsNameOnlyWhatIsSeen(t *testing.T) {
	r := server(t, `Events:On("hit", function(data, about) print(data.by, data.on == about, about.Agent.name) end)`)
	sniper := r.spawnAgent("sniper", 9)
	r.hidden[sniper] = true
	r.Events.Notify("other", ecs.None, nil)
	r.Events.Notify("hit", r.mine, map[string]any{"by": sniper, "on": r.mine})
	r.step(2)
	r.expect("nil true mine")
}

func TestTheClientHearsOfChanges(t *testing.T) {
	r := newRig(t).start(api.Client, `
		Events:OnAdded("Health", function(e, new) print("added", e.Agent.name, new.current) error("oops") end, { with = "Agent" })
		Events:OnChanged("Health", function(e, old, new) print("changed", old.current, new.current) end)
		Events:OnRemoved("AgentInput", function(e, old) print("removed", e:IsAlive(), old.yaw) end)`)
	other := r.spawnAgent("other", 1)
	r.spawn(components.Health{})
	r.step(1)
	r.expect("added mine 50", "oops", "added other 50")
	r.built.Health.Get(other).Current = 7
	r.world.Despawn(r.mine)
	r.step(1)
	r.world.Despawn(other)
	r.step(2)
	r.expect("changed 50 7", "removed false 0", "removed false nil")
}
