package modtest

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

const sidesGame = `
World:Component("Coin", { worth = "int" })
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = { name = "hero" }, Owner = { player = player }, Position = { x = 3 } })
end)
local function define(name, run) Commands:Define(name, { from = "player", run = run }) end
define("mint", function() World:Spawn({ NetComponent = {}, Coin = { worth = 1 } }) end)
define("gild", function() World:First("Coin").Coin.worth = 2 end)
define("melt", function() World:First("Coin"):Despawn() end)
define("ring", function() Players:Notify("bell", { times = 3 }) end)
define("beg", function() return false, "no" end)
`

// sidesPrelude has when, which prints a word once the world meets a condition.
const sidesPrelude = `local me = Agents:GetLocalAgent()
local function when(word, met, after)
  local polling
  polling = Scheduler:OnInterval(0.01, function()
    if met() then polling:Cancel()  print(word)  if after then after() end end
  end)
end
`

// A use is a script that exercises an API, and what it prints in a half that has it.
type use struct{ api, script, prints string }

var globalsOfMain = []use{
	{"InputActions", `InputActions:FindAction("Jump"):OnPerformed(function() print("jumped") end)`, "jumped"},
	{"Storage", `Storage.runs = (Storage.runs or 0) + 1  print("runs", Storage.runs)`, "runs\t1"},
	{"Localization", `print(Localization:GetTranslation("hi"))`, "Hello"},
	{"ImGui", `print(ImGui:AddImGuiWindow("w", "W", Rect.new(0, 0, 200, 100)):GetContentRenderSize().x)`, "200"},
	{"UI", `print(UI:Q(UI:BuildFromUxmlAbsolute("ui/a.uxml"), "note").text)`, "noted"},
	{"Cameras", `local p = Cameras.Main:WorldToViewportPoint(Vector3.zero)  print(p.x, p.y)`, "0.5\t0.5"},
	{"Textures", `local dot = Textures:GetTexture("images/dot.png")  print(dot.width, dot.height)`, "3\t2"},
	{"Sounds", `local beep = Sounds:GetSound("beep.wav")  Sounds:PlaySound2D(beep)  print(beep ~= nil, Sounds:GetSound("none.wav"))`, "true\tnil"},
	{"Screen", `print(Screen.Width, Screen.Height)`, "1920\t1080"},
}

var membersOfMain = []use{
	{"Scheduler:OnFrame", `Scheduler:OnFrame(function() print("frames", math.floor(1 / Time.Delta + 0.5)) end)`, "frames\t60"},
	{"Events:OnAdded", `Events:OnAdded("Coin", function(_, new) print("added", new.worth) end)  Commands:Send("mint")`, "added\t1"},
	{"Events:OnChanged", `Events:OnChanged("Coin", function(_, old, new) print("changed", old.worth, new.worth) end)
		Commands:Send("mint")  Scheduler:Schedule(1, function() Commands:Send("gild") end)`, "changed\t1\t2"},
	{"Events:OnRemoved", `Events:OnRemoved("Coin", function(_, old) print("removed", old.worth) end)
		Commands:Send("mint")  Scheduler:Schedule(1, function() Commands:Send("melt") end)`, "removed\t1"},
}

var membersOfServer = []use{
	{"Scheduler:OnTick", `local first, calls = nil, 0
		Scheduler:OnTick(function()
			first, calls = first or Time.Tick, calls + 1
			if calls == 10 then print("ticks", Time.Tick - first + 1) end
		end)`, "ticks\t10"},
	{"Aim:SetAimTarget", `me.Aim:SetAimTarget(Vector3.new(7, 0, 0))
		when("aimed", function() return me.Entity.Aim.active and me.Entity.Aim.x == 7 end)`, "aimed"},
	{"Aim:ResetAimTarget", `me.Aim:ResetAimTarget()  me.Aim:SetAimTarget(Vector3.one)
		when("aimed", function() return me.Entity.Aim.active end, function()
			me.Aim:ResetAimTarget()
			when("reset", function() return not me.Entity.Aim.active end)
		end)`, "reset"},
}

// Network has a test of its own, since it takes both halves at once.
var apisOfBoth = []use{
	{"Time", `when("a second", function() return Time.Tick > Time:SecondsToTick(1) and Time.Seconds > Time:TickToSeconds(30) end)`, "a second"},
	{"Agents", `print(me.Name, me.Nickname, me.Position.x, #Agents:GetAll(), #Agents:GetEnemies())`, "hero\tann\t3\t1\t0"},
	{"AgentInput", `AgentInput:SetMoveDirection(Vector2.new(0, 5))  AgentInput:SetButtonState(EInputButton.Fire, true)
		when("arrived", function() return me.Entity.AgentInput.moveY == 1 and me.Entity.AgentInput.buttons == 8 end)`, "arrived"},
	{"Config", `print("range", Config.range)`, "range\t12"},
	{"CpuLimit", `local left = CpuLimit.RemainingCpuCycles
		print(left > 0, left <= CpuLimit.CpuCycleLimit, CpuLimit.RemainingCpuTime > 0, CpuLimit.RemainingCpuTime <= 1)`, "true\ttrue\ttrue\ttrue"},
	{"Scheduler:Schedule", `local start = Time.Seconds
		Scheduler:Schedule(2, function() print("waited", math.floor(Time.Seconds - start + 0.5)) end)`, "waited\t2"},
	{"Scheduler:OnInterval", `local calls = 0
		Scheduler:OnInterval(1, function() calls = calls + 1 end)
		Scheduler:Schedule(3.5, function() print("calls", calls) end)`, "calls\t3"},
	{"value types", `print(Vector2.new(3, 4).magnitude, (Vector3.one * 2).z, Color.new(1, 0, 0).a, Rect.new(1, 2, 3, 4).xMax,
		(Quaternion.euler(0, 90, 0) * Vector3.forward).x > 0.99)`, "5\t2\t1\t4\ttrue"},
	{"World", `print(World:Count("Agent"), World:First("Agent").Position.x)`, "1\t3"},
	{"World is read-only", `World:First("Agent").Position.x = 4`, "read-only"},
	{"Players:GetLocal", `print("I am", Players:GetLocal().Player.name)`, "I am\tann"},
	{"Players:GetAll", `print(#Players:GetAll(), Players:GetAll()[1].Player.name)`, "1\tann"},
	{"Commands:Send", `Commands:Send("mint", {}, { onResult = function(ok)
		Commands:Send("beg", {}, { onResult = function(...) print(ok, World:Count("Coin"), ...) end })
	end })`, "true\t1\tfalse\tno"},
	{"Events:On", `Events:On("bell", function(data) print("rang", data.times) end)  Commands:Send("ring")`, "rang\t3"},
}

// tryIn runs a script as one half of a module that has a file of every kind, and
// waits until that half prints a text.
func tryIn(t *testing.T, half, api, script, text string) {
	t.Run(api+" in "+strings.TrimPrefix(half, "scripts/"), func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			var dot bytes.Buffer
			testkit.NoError(t, png.Encode(&dot, image.NewGray(image.Rect(0, 0, 3, 2))))
			m := reflexModule("M", "", "")
			m[half] = sidesPrelude + script
			m["config.json"] = `[{"key": "range", "type": "number", "value": 12}]`
			m["inputs.json"] = `{"Actions": [{"Name": "Jump", "Binding": {"Path": "<Keyboard>/space"}}]}`
			m["localization.csv"] = "Keys;English (United States)\nhi;Hello"
			m["ui/a.uxml"] = `<UXML><Label name="note" text="noted"/></UXML>`
			m["images/dot.png"], m["sounds/beep.wav"] = dot.String(), "RIFF\x04\x00\x00\x00WAVE"

			p := serve(t, loadOpenGame(t, sidesGame)).join("ann", m)
			p.settle("M")
			p.host.Press("<Keyboard>/space")
			testkit.Contains(t, p.await(text), "[M] ", strings.TrimPrefix(half, "scripts/")+":")
		})
	})
}

func TestGlobalsOfMainLuaAreNilInServerLua(t *testing.T) {
	for _, u := range globalsOfMain {
		tryIn(t, module.MainFile, u.api, u.script, "]: "+u.prints)
		tryIn(t, module.ServerFile, u.api, "print(type("+u.api+"))", "]: nil")
	}
}

func TestAMemberOfOneHalfIsAnErrorInTheOther(t *testing.T) {
	for _, u := range membersOfMain {
		tryIn(t, module.MainFile, u.api, u.script, "]: "+u.prints)
		tryIn(t, module.ServerFile, u.api, u.script, u.api+" is only available in main.lua")
	}
	for _, u := range membersOfServer {
		tryIn(t, module.ServerFile, u.api, u.script, "]: "+u.prints)
		tryIn(t, module.MainFile, u.api, u.script, u.api+" is only available in server.lua")
	}
}

func TestSharedAPIsWorkAlikeInBothHalves(t *testing.T) {
	for _, u := range apisOfBoth {
		tryIn(t, module.MainFile, u.api, u.script, u.prints)
		tryIn(t, module.ServerFile, u.api, u.script, u.prints)
	}
}

func TestTheHalvesShareTablesButNoGlobals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, loadOpenGame(t, "")).join("ann", plainModule("Plain", `print("global", mine)`), reflexModule("M",
			`mine = 1  Network:OnTableReceived(function(m) print("down", m.n, yours) end)  Network:SendTable({ n = 1 })`,
			`yours = 1  Network:OnTableReceived(function(m) print("up", m.n, mine)  Network:SendTable({ n = m.n + 1 }) end)`))
		testkit.Equal(t, p.settle("M").State, frontend.Running)
		testkit.Contains(t, p.await("up"), "[M] [", "server.lua:1]: up\t1\tnil")
		testkit.Contains(t, p.await("down"), "[M] [", "main.lua:1]: down\t2\tnil")
		testkit.Contains(t, p.await("global"), "[Plain] [", "global\tnil")
	})
}
