package modtest

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// In secretGame each player has an agent at the origin that sees 10 units far.
const secretGame = `
World:Component("Purse", { coins = { type = "int", send = "owner" }, luck = { type = "int", send = "never" }, rank = "int" })
World:Component("Gem", { name = "string" })
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = { name = player.Player.name }, Owner = { player = player },
    Position = {}, Sight = { radius = 10 }, Purse = { coins = 7, luck = 8, rank = 9 } })
end)
local function define(name, from, params, run) Commands:Define(name, { from = from, params = params, run = run }) end
define("go", "player", { x = "float" }, function(params, player)
  for _, position in player:Owned("Position") do position.x = params.x end
end)
define("bury", "player", {}, function(_, player)
  local function gem(name, net, x) return { NetComponent = net, Owner = { player = player }, Position = { x = x }, Gem = { name = name } } end
  print(World:Spawn(gem("far", {}, 50)).id)
  print(World:Spawn(gem("private", { to = "owner" }, 1)).id)
  print(World:Spawn(gem("unsent", nil, 1)).id)
  print(World:Store("vault"):Spawn(gem("vaulted", {}, 1)).id)
  for other in World:Query("Player") do
    if other ~= player then World:Store("vault"):Hide(other) end
  end
end)
define("touch", "player", { target = "entity" }, function() end)
define("shout", "player", {}, function() print(("a"):upper() .. " " .. tostring(string.mark) .. " " .. tostring(math.unknown)) end)
define("audit", "player", {}, function()
  for _, agent, input, aim, position in World:Query("Agent", "AgentInput", "Aim", "Position") do
    print(string.format("%s %g %d %s %g", agent.name, input.moveX, input.buttons, aim.active, position.x))
  end
end)
for _, from in ipairs({ "player", "reflex", "server" }) do
  define("from-" .. from, from, {}, function() print(from) end)
end
`

// withTwoPlayers runs a test in secretGame.
func withTwoPlayers(t *testing.T, test func(t *testing.T, ann, bob *player)) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Load(t, testkit.Files{"game.json": `{"uploads": "any", "visibility": "sight"}`, "game.lua": secretGame}))
		test(t, s.join("ann"), s.join("bob"))
	})
}

// order sends a command that must succeed, and waits for it.
func (p *player) order(name string, params map[string]any) {
	t := p.server.t
	t.Helper()
	testkit.NoError(t, p.Send(name, params, func(err error) { testkit.NoError(t, err) }))
	p.server.until("the command "+name, func() bool { return p.Pending() == 0 })
}

// probe replaces the player's Reflex module, and returns what that prints in its first two seconds.
func (p *player) probe(main, server string) string {
	t := p.server.t
	t.Helper()
	from := len(p.host.Console())
	testkit.NoError(t, p.Modules().Choose(testgame.Module(t, reflexModule("Probe", main, server)), nil))
	if status := p.settle("Probe"); status.State != frontend.Running || status.Reason != "" {
		t.Fatalf("the probe did not start: %+v", status)
	}
	return p.printedSince(from)
}

// printedSince waits two seconds, and joins the texts that scripts have printed since a line of the console.
func (p *player) printedSince(from int) string {
	p.server.play(2 * time.Second)
	var texts []string
	for _, line := range p.host.Console()[from:] {
		if _, text, placed := strings.Cut(line, "]: "); placed && !strings.Contains(text, "suspended") {
			texts = append(texts, strings.ReplaceAll(text, "\t", " "))
		}
	}
	return strings.Join(texts, "; ")
}

func TestNeitherHalfFindsAHiddenObject(t *testing.T) {
	const census = `local names = {}
		for _, gem in World:Query("Gem") do names[#names + 1] = gem.name end
		table.sort(names)
		print("[" .. table.concat(names, " ") .. "]", World:Count("Gem"), World:First("Gem") ~= nil,
			#World:Near(Vector3.zero, 1000), World:Store("vault"):Count("Gem"), #Agents:GetAll())`
	withTwoPlayers(t, func(t *testing.T, ann, bob *player) {
		bob.order("bury", nil)
		bob.order("go", map[string]any{"x": 100})
		for p, want := range map[*player]string{ann: "[] 0 false 1 0 1", bob: "[far private vaulted] 3 true 4 1 1"} {
			testkit.Equal(t, p.probe("", census), want)
			testkit.Equal(t, p.probe(census, ""), want)
		}
	})
}

func TestServerLuaCannotTellAHiddenIDFromAnUnknownOne(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, bob *player) {
		bob.order("bury", nil)
		touch := func(p *player, id string) string {
			return strings.ReplaceAll(p.probe("", `Commands:Send("touch", { target = `+id+` }, { onResult = print })`), id, "ID")
		}
		unknown, hidden := touch(ann, "987654"), ann.server.printed()
		testkit.Contains(t, unknown, "false ")
		testkit.Equal(t, len(hidden), 4)
		for _, id := range hidden {
			testkit.Equal(t, touch(ann, id), unknown)
		}
		testkit.Equal(t, touch(bob, hidden[0]), "true")
	})
}

func TestServerLuaLosesTrackOfAnAgentOutOfSight(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, bob *player) {
		bob.order("go", map[string]any{"x": 5})
		testkit.Equal(t, ann.probe("", `local enemy = Agents:GetEnemies()[1]
			local entity, position, last = enemy.Entity, enemy.Entity.Position, nil
			local function try(read) local ok, x = pcall(read)  return ok and x or "-" end
			Scheduler:OnTick(function()
				local now = table.concat({ #Agents:GetEnemies(), tostring(enemy.IsVisible), enemy.Position.x, enemy.Movement.Position.x,
					try(function() return entity.Position.x end), try(function() return position.x end) }, " ")
				if now ~= last then last = now  print(now) end
			end)`), "1 true 5 5 5 5")
		from := len(ann.host.Console())
		for _, x := range []int{77, 88, 6} {
			bob.order("go", map[string]any{"x": x})
		}
		testkit.Equal(t, ann.printedSince(from), "0 false 5 5 - -; 1 true 6 6 6 6")
	})
}

func TestNeitherHalfReadsAPrivateField(t *testing.T) {
	const pry = `for _, agent in ipairs(Agents:GetAll()) do
			local purse, fields = agent.Entity.Purse, {}
			pcall(function() for key, value in pairs(purse) do fields[key] = value end end)
			print(agent.Name, purse.coins, purse.luck, purse.rank, agent.Entity.AgentInput.yaw, agent.Aim.TargetPosition, agent.Aim.Direction ~= nil,
				fields.luck, agent.Name == "bob" and fields.coins or nil)
		end`
	withTwoPlayers(t, func(t *testing.T, ann, bob *player) {
		bob.probe("", `AgentInput:SetLookRotation(0, 45)  Agents:GetLocalAgent().Aim:SetAimTarget(Vector3.one)`)
		const want = "ann 7 nil 9 0 nil true nil nil; bob nil nil 9 nil nil false nil nil"
		testkit.Equal(t, ann.probe("", pry), want)
		testkit.Equal(t, ann.probe(pry, ""), want)
	})
}

func TestServerLuaSteersOnlyItsOwnAgent(t *testing.T) {
	withTwoPlayers(t, func(t *testing.T, ann, _ *player) {
		for attempt, reason := range map[string]string{
			`enemy.Aim:SetAimTarget(Vector3.one)`:            "own agent",
			`enemy.Aim:ResetAimTarget()`:                     "own agent",
			`me.Aim.SetAimTarget(enemy.Aim, Vector3.one)`:    "own agent",
			`enemy.Entity.AgentInput.moveX = 1`:              "read-only",
			`enemy.Entity.Aim.active = true`:                 "read-only",
			`enemy.Entity.Position.x = 1`:                    "read-only",
			`enemy.Entity.Owner.player = Players:GetLocal()`: "read-only",
			`enemy.Entity:Add("Position", { x = 1 })`:        "read-only",
			`enemy.Entity:Despawn()`:                         "read-only",
			`me.Entity.Position.x = 1`:                       "read-only",
		} {
			testkit.Contains(t, ann.probe("", `local me, enemy = Agents:GetLocalAgent(), Agents:GetEnemies()[1]
				print(pcall(function() `+attempt+` end))`), "false ", reason)
		}
		ann.probe("", `AgentInput:SetMoveDirection(1, 0)  AgentInput:SetButtonState(EInputButton.Fire, true)
			Agents:GetLocalAgent().Aim:SetAimTarget(Vector3.one, Agents:GetEnemies()[1])`)
		ann.order("audit", nil)
		testkit.Equal(t, strings.Join(ann.server.printed(), "; "), "ann 1 8 true 0; bob 0 0 false 0")
	})
}

func TestEachHalfSendsOnlyTheCommandsMeantForIt(t *testing.T) {
	const send = `for _, from in ipairs({ "player", "reflex", "server" }) do Commands:Send("from-" .. from, {}, { onResult = print }) end`
	const serverOnly = `false only the server may send the command "from-server"`
	withTwoPlayers(t, func(t *testing.T, ann, _ *player) {
		testkit.Equal(t, ann.probe("", send), "true; true; "+serverOnly)
		testkit.Equal(t, ann.probe(send, ""), `true; false only a module's server.lua may send the command "from-reflex"; `+serverOnly)
		testkit.Equal(t, fmt.Sprint(ann.server.printed()), "[player reflex player]")
	})
}
