package backend_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

func TestAScriptSeesOnlyWhatItsPlayerSees(t *testing.T) {
	const census = `local function count(...) local n = 0  for _ in ... do n = n + 1 end  return n end
		Scheduler:OnTick(function()
			print(#Agents:GetAll(), World:Count("Position"), count(World:Query("Position")), #World:Near(Vector3.zero, 1000),
				World:Store("main"):Count("Position"), World:First("Health") ~= nil, World:Count(), CpuLimit.RemainingCpuCycles)
		end)`
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		bob.moveTo(100)
		ann.run(census)
		s.Step(1)
		alone := ann.lastTick()
		testkit.Contains(s.T, alone, "1 1 1 1 1 false 3 ")

		for range 100 {
			s.Spawn(components.Position{}, components.Health{})
			s.Spawn(components.NetComponent{}, components.Position{X: 50}, components.Health{}, components.Agent{})
		}
		secret, err := s.World().Store("secret").Spawn(nil, components.NetComponent{}, components.Health{})
		testkit.NoError(t, err)
		s.Views().Of(ann.Player()).SetHidden(s.World().Store("secret"), true)
		s.Step(1)
		testkit.Equal(s.T, s.Views().Of(bob.Player()).Sees(secret), true)
		testkit.Equal(s.T, ann.lastTick(), alone) // down to the instructions that were charged

		bob.moveTo(5)
		s.Step(1)
		testkit.Contains(s.T, ann.lastTick(), "2 2 2 2 2 false 4 ")
	})
}

func TestWhatAScriptKeepsGoesDarkOutOfSight(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		bob.moveTo(5)
		ann.run(`local enemy = Agents:GetEnemies()[1]
			local entity, position = enemy.Entity, enemy.Entity.Position
			local function try(read) local ok, x = pcall(read)  return ok and x or "-" end
			Agents:GetLocalAgent().Aim:SetAimTarget(enemy.Position, enemy)
			Scheduler:OnTick(function()
				print(enemy.IsVisible, enemy.Position.x, try(function() return entity.Position.x end), try(function() return position.x end))
			end)`)
		testkit.Equal(s.T, ann.lastTick(), "true 5 5 5")
		testkit.Equal(s.T, ann.aim(), components.Aim{Active: true, X: 5, Target: bob.agent()})
		// The move falls between the last tick's views and the scripts' turn.
		s.OnDisconnect(func(ecs.Entity) error { bob.moveTo(77); return nil })
		bob.drop()
		testkit.Equal(s.T, ann.lastTick(), "false 5 - -")
		testkit.Equal(s.T, ann.aim(), components.Aim{Active: true, X: 5})
	})
}

func TestAScriptReadsNoPrivateFieldOfOthers(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		bob.tell(modmsg.Input{Yaw: 45})
		ann.run(`for entity, purse, input in World:Query("Purse", "AgentInput") do
				print(entity.Agent.name, purse.coins, purse.luck, purse.rank, input.yaw, entity.Owner.player.Player.identity)
			end`)
		testkit.Equal(s.T, ann.console(), "ann 7 nil 9 0 nil; bob nil nil 9 nil nil")
	})
}

func TestAScriptGetsNoAssetNameThatGivesAwayAPrivateField(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		var card ecs.Entity
		for rank, name := range []string{"two", "ace"} {
			asset, err := s.World().DefineAsset(name, "cards", components.NetComponent{}, components.Aim{X: float32(rank)})
			testkit.NoError(t, err)
			s.World().Despawn(card)
			card, err = s.World().Spawn(asset, components.Owner{Player: bob.Player()})
			testkit.NoError(t, err)
		}
		ann.run(`Scheduler:OnTick(function() print(World:Store("cards"):First("Aim").asset) end)`)
		testkit.Equal(s.T, ann.lastTick(), "nil")
		testkit.NoError(t, s.World().Add(card, components.Owner{Player: ann.Player()}))
		s.Step(1)
		testkit.Equal(s.T, ann.lastTick(), "ace")
	})
}

func TestAFieldThatAReloadMakesPrivateIsHiddenAtOnce(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, _ := s.join("ann"), s.join("bob")
		ann.run(`local kept = Agents:GetEnemies()[1].Entity.Purse
			Scheduler:OnTick(function()
				for _, purse in World:Query("Purse") do print(purse.rank) end
				print(kept.rank)
			end)`)
		testkit.Equal(s.T, ann.lastTick(), "9; 9; 9")
		s.files["game.lua"].Data = []byte(strings.Replace(gameScript, `rank = "int"`, `extra = "string", rank = { type = "int", send = "owner" }`, 1))
		next, err := s.game.Reread()
		testkit.NoError(t, err)
		testkit.NoError(t, next.Reload(s.Room.Room))
		testkit.Equal(s.T, ann.lastTick(), "9; nil; nil")
	})
}

func TestAScriptChangesNothingButItsOwnInput(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		for source, reason := range map[string]string{
			`enemy.Aim:SetAimTarget(Vector3.one)`:          "own agent",
			`enemy.Aim:ResetAimTarget()`:                   "own agent",
			`enemy.Entity.AgentInput.moveX = 1`:            "read-only",
			`enemy.Entity:Despawn()`:                       "",
			`Agents:GetLocalAgent().Entity.Position.x = 1`: "read-only",
			`World:Spawn({ Position = {} })`:               "",
		} {
			testkit.Contains(s.T, ann.try(`local enemy = Agents:GetEnemies()[1]`+"\n"+source), "server.lua:2", reason)
		}
		ann.run(`AgentInput:SetMoveDirection(1, 0)`)
		testkit.Equal(s.T, ann.input(), components.AgentInput{MoveX: 1})
		testkit.Equal(s.T, bob.input(), components.AgentInput{})
		testkit.Equal(s.T, bob.aim(), components.Aim{})
		testkit.Equal(s.T, s.World().Len(), 4)
	})
}

func TestAScriptSendsOnlyTheCommandsOfItsPlayer(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		hidden := s.Spawn(components.NetComponent{}, components.Position{X: 50})
		p.run(fmt.Sprintf(`local report = { onResult = print }
			for _, name in ipairs({ "say", "whisper", "decree" }) do Commands:Send(name, { text = name }, report) end
			Commands:Send("poke", { target = %d }, report)`, hidden))
		s.Step(1)
		testkit.Equal(s.T, fmt.Sprint(s.printed), "[say whisper]")
		testkit.Contains(s.T, p.console(), `true; true; false only the server may send the command "decree"; false `)
		testkit.Equal(s.T, len(p.Refusals), 0)
	})
}

// reach visits every table that a script can get at, from its globals and from one
// value of each kind, through fields and metatables.
const reach = `
	local agent = Agents:GetLocalAgent()
	local seen, count = {}, 0
	local function walk(value, visit)
		if seen[value] then return end
		seen[value] = true
		local meta = getmetatable(value)
		if meta then walk(meta, visit) end
		if type(value) ~= "table" then return end
		for _, item in next, value do
			if type(item) == "table" or type(item) == "userdata" then walk(item, visit) end
		end
		visit(value)
		count = count + 1
	end
	local function everywhere(visit)
		walk({ _G, string, "", 0, true, print, Vector3.zero, Vector2.one, Color.new(0, 0, 0, 1), Quaternion.euler(0, 0, 0), agent, agent.Aim,
			agent.Movement, agent.Entity, agent.Entity.Position, Agents:GetAll(), World:Store("main"), Scheduler:OnTick(type) }, visit)
		for _, value in ipairs({ "", 0, true, print }) do walk(value, visit) end
	end
`

func TestAScriptLeavesNothingBehind(t *testing.T) {
	const (
		scribble = reach + `everywhere(function(t) pcall(rawset, t, "mark", true) end)
			for value in next, seen do
				pcall(function() value.mark = true end)
				pcall(function() getmetatable(value).__index.mark = true end)
			end
			pcall(function() Vector3.zero.x = 5 end)
			Config.range = 6
			math.randomseed(99)
			string.upper = string.lower
			print(count > 5, ("A"):upper())`
		search = reach + `local marks = 0
			everywhere(function(t) if rawget(t, "mark") then marks = marks + 1 end end)
			for value in next, seen do
				local ok, mark = pcall(function() return value.mark end)
				if ok and mark then marks = marks + 1 end
			end
			print(marks, Vector3.zero.x, Config.range, ("a"):upper(), count, math.random(1 << 30))`
	)
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		last := func(p *player, source string) string {
			p.run(source)
			lines := take[modmsg.Console](p) // a warning of suspension may come first
			return lines[len(lines)-1].Line
		}
		clean := last(bob, search)
		testkit.Contains(s.T, clean, "]: 0\t0\t5\tA\t")
		testkit.Contains(s.T, last(ann, scribble), "true\ta")
		testkit.Equal(s.T, last(bob, search), clean)
		testkit.Equal(s.T, last(ann, search), clean)
	})
}
