package modtest

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// reachable lists every table and object that a script can get at, from its globals
// and from one value of each kind, through fields and metatables.
const reachable = `local me, seen, all = Agents:GetLocalAgent(), {}, {}
	local function walk(value)
		if seen[value] then return end
		seen[value] = true
		local meta = getmetatable(value)
		if meta then walk(meta) end
		if type(value) == "table" or type(value) == "userdata" then all[#all + 1] = value end
		if type(value) ~= "table" then return end
		for _, item in next, value do walk(item) end
	end
	walk({ _G, "", 0, true, print, Vector2.one, Vector3.zero, Color.red, Rect.zero, Quaternion.identity, me, me.Aim, me.Health, me.Movement,
		me.Entity, me.Entity.Purse, Agents:GetAll(), Agents:GetEnemies()[1], Players:GetLocal(), World:Store("main"), Scheduler:OnTick(function() end) })
`

const (
	leaveTraces = `for _, value in ipairs(all) do
			pcall(rawset, value, "mark", true)
			pcall(function() value.mark = true end)
		end
		pcall(function() Vector3.zero.x = 5 end)
		pcall(function() Color.red.r = 0 end)
		pcall(function() EInputButton.Fire = 9 end)
		pcall(setmetatable, math, { __index = function() return "inherited" end })
		string.upper = string.lower
		math.randomseed(99)
	`
	findTraces = `local marks = 0
		for _, value in ipairs(all) do
			local ok, mark = pcall(function() return value.mark end)
			if ok and mark then marks = marks + 1 end
		end
		print(marks > 0, ("a"):upper(), math.unknown, Vector3.zero.x, Color.red.r, EInputButton.Fire, marks, #all, math.random(1 << 30))
	`
)

func TestServerLuaLeavesNoTraceForOthersOrItsSuccessor(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, bob *player) {
		clean := bob.probe("", reachable+findTraces)
		testkit.Contains(t, clean, "false A nil 0 1 3 0 ")

		// One instance is already running when the traces are left, and looks when told to.
		bob.probe(`Events:OnChanged("Position", function() Network:SendTable({}) end)`,
			reachable+`Network:OnTableReceived(function() `+findTraces+` end)`)
		testkit.Contains(t, ann.probe("", reachable+leaveTraces+findTraces), "true a inherited ")
		from := len(bob.host.Console())
		bob.order("go", map[string]any{"x": 1})
		testkit.Equal(t, bob.printedSince(from), clean)

		testkit.Equal(t, bob.probe("", reachable+findTraces), clean)
		testkit.Equal(t, ann.probe("", reachable+findTraces), clean)

		ann.order("shout", nil)
		testkit.Equal(t, strings.Join(ann.server.printed(), "; "), "A nil nil")
	})
}

func TestServerLuaLeavesNoInputOrAimForItsSuccessor(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, _ *player) {
		ann.probe("", `AgentInput:SetMoveDirection(1, 0)  Agents:GetLocalAgent().Aim:SetAimTarget(Vector3.one)`)
		ann.order("audit", nil)
		testkit.Equal(t, ann.probe("", `print(AgentInput:GetMoveDirection().x, Agents:GetLocalAgent().Aim.TargetPosition)`), "0 nil")
		ann.order("audit", nil)
		testkit.Equal(t, strings.Join(ann.server.printed(), "; "), "ann 1 0 true 0; bob 0 0 false 0; ann 0 0 false 0; bob 0 0 false 0")
	})
}

func TestServerLuaHasNoWayOutOfItsState(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, _ *player) {
		testkit.Equal(t, ann.probe("", `for name in ("io os debug dofile loadfile coroutine getfenv setfenv Room math"):gmatch("%S+") do
				if _G[name] then print(name) end
			end`), "math")
		testkit.Contains(t, ann.probe("", `print(pcall(require, "main"))`), "false ", "require is only available in main.lua")
	})
}
