package modscript

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

type Pack struct {
	Leader  ecs.Entity
	Members []ecs.Entity
}

// survey prints all that a script can find out, and what finding it out has cost.
const survey = `local kept, agents = {}, Agents:GetAll()
for e, health in World:Query("Health") do kept[#kept + 1] = { e, health } end
Scheduler:OnTick(function()
	local out = {}
	local function say(...) for _, v in ipairs({ ... }) do out[#out + 1] = tostring(v) end out[#out + 1] = CpuLimit.RemainingCpuCycles end
	for e in World:Query() do say(e) end
	say(World:Count("Health"), World:First("Health", "Position"), World:Store("main"):Count(), World:Store("vault"):First())
	say(table.unpack(World:Near(Vector3.zero, 100))) say(table.unpack(Players:GetAll()))
	for _, a in ipairs(Agents:GetEnemies()) do say(a.ID, a.Nickname, a.Team) end
	for _, a in ipairs(agents) do say(a.IsVisible, a.Position, a.Health.CurrentHealth, a.Health.IsAlive, a.Aim.Direction) end
	for _, k in ipairs(kept) do
		say(k[1]:IsAlive(), k[1]:Has("Health"), k[1].store) say(pcall(function() return k[2].current end)) say(pcall(World.Near, World, k[1], 1))
	end
	local pack = World:First("Pack").Pack
	say(pack.leader) for i, e in pairs(pack.members) do say(i, e) end
	Network:SendTable({ table.concat(out, " ") })
end)`

// observe runs survey while some entities are taken from the player, by hiding or by death.
func observe(t *testing.T, hide bool) (seen []any) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	ecs.NewMap[Pack](r.world)
	rival := r.spawn(components.Player{Name: "bob"}, components.Team{ID: 2})
	var all []ecs.Entity
	for n := range 12 {
		all = append(all, r.spawnAgent("unit", float32(n%5), components.Owner{Player: rival}))
	}
	r.spawn(Pack{all[0], all})
	r.start(api.Server, survey)
	for _, e := range append(slices.Clone(all[:6]), rival) {
		seen = append(seen, r.step(1).Used)
		if !hide {
			r.world.Despawn(e)
			continue
		}
		r.hidden[e] = true
		_ = r.world.Add(e, components.Position{X: 77}, components.Health{Current: 1})
		for range 300 {
			r.hidden[r.spawnAgent("lurker", 1)] = true
		}
		vaulted, _ := r.world.Store("vault").Spawn(nil, components.Player{})
		r.hidden[vaulted] = true
		shuffled := all[6+random.IntN(6)] // to the end of its table
		_ = r.world.Add(shuffled, components.Sight{})
		r.built.Sight.Remove(shuffled)
	}
	seen = append(seen, r.step(1).Used)
	r.expect()
	for _, table := range r.tables {
		seen = append(seen, table.([]any)[0])
	}
	return seen
}

func TestWhatIsHiddenChangesNoResultAndNoCharge(t *testing.T) {
	hidden, dead := observe(t, true), observe(t, false)
	if len(hidden) != 16 || !slices.Equal(hidden, dead) {
		t.Errorf("with hidden entities:\n%v\nwith dead ones:\n%v", hidden, dead)
	}
}

func TestPrivateFieldsReadAsNil(t *testing.T) {
	r := newRig(t)
	r.spawnAgent("other", 1, components.Aim{Active: true, X: 5}, components.AgentInput{Yaw: 90})
	r.start(api.Server, `local other = Agents:GetEnemies()[1]
		print(other.Aim.TargetPosition, other.Aim.Direction, other.Entity.Aim.x, Players:GetLocal().Player.identity)
		Commands:Send("copy", other.Entity.Aim)`).step(1)
	r.expect("nil nil nil nil")
	if x := r.commands[0].params["x"]; x != nil {
		t.Errorf("a command carried %v", x)
	}
}

func TestASuspendedLoopSkipsWhatHasGone(t *testing.T) {
	r := newRig(t)
	dying, hiding, hurt := r.spawnAgent("dying", 1), r.spawnAgent("hiding", 2), r.spawnAgent("hurt", 3)
	r.start(api.Server, `for _, agent, health in World:Query("Agent", "Health") do print(agent.name, health.current)`+burn+`end`).step(1)
	r.world.Despawn(dying)
	r.hidden[hiding], r.built.Health.Get(hurt).Current = true, 9
	r.settle()
	r.expect("mine 50", "hurt 9")
}

// Every charge in a binding becomes a place of suspension, while rows move under it.
func TestBindingsOutlastEditsAtAnyCharge(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(3, 4))
	ecs.NewMap[Pack](r.world)
	spawn := func() ecs.Entity {
		e := r.spawnAgent("unit", 1, Pack{r.me, slices.Repeat([]ecs.Entity{ecs.None, r.me}, 1+random.IntN(9))})
		r.built.Health.Get(e).Max = int32(e % 1000)
		return e
	}
	units := []ecs.Entity{spawn(), spawn(), spawn(), spawn()}
	r.start(api.Server, `local function try(f) local ok, why = pcall(f) assert(ok or why:find("gone"), why) end
	Scheduler:OnTick(function()
		for e, pack, health in World:Query("Pack", "Health") do try(function()
			assert(health.max == e.id % 1000)
			for _, member in pairs(pack.members) do assert(member == Players:GetLocal()) end
			Commands:Send("pack", pack) World:Near(e, 5)
		end) end
		for _, a in ipairs(Agents:GetEnemies()) do assert(a.Health.MaxHealth == a.ID % 1000 and not a.Aim.Direction) end
	end)`)
	for range 20_000 {
		if _, err := r.Step(Budget{Instructions: 1 + random.Int64N(9)}); err != nil {
			t.Fatal(err)
		}
		if i := random.IntN(100); i < len(units) {
			r.world.Despawn(units[i])
			units[i] = spawn()
		}
	}
	if r.expect(); len(r.commands) < 20 {
		t.Errorf("only %d commands were sent", len(r.commands))
	}
}

func TestAgentsByTeam(t *testing.T) {
	r := newRig(t)
	friend := r.spawn(components.Player{Name: "bob"}, components.Team{ID: 1})
	r.spawnAgent("ally", 1, components.Owner{Player: friend})
	foe := r.spawnAgent("foe", 2, components.Team{ID: 2}, components.Velocity{Y: 3})
	r.start(api.Server, `local function names(list)
			local out = {} for i = 1, list.Length do out[i] = list[i].Nickname end return table.concat(out, ",") end
		local foe = Agents:GetAll()[3]
		assert(foe.Movement.Velocity == Vector3.new(0, 3, 0) and foe == Agents:GetEnemies()[2] and foe.Team == 2)
		Scheduler:OnTick(function()
			print(names(Agents:GetAll()), names(Agents:GetAllies()), names(Agents:GetEnemies()), foe.IsVisible, foe.Position.x, Agents:GetLocalAgent() ~= nil)
		end)`).step(1)
	_ = r.world.Add(r.me, components.Team{ID: 1})
	r.hidden[foe], r.built.Position.Get(foe).X = true, 8
	r.step(1)
	r.hidden[foe] = false
	r.world.Despawn(r.mine)
	r.step(1)
	r.expect("ann,bob,foe  bob,foe true 2 true", "ann,bob bob  false 2 true", "bob,foe bob foe true 8 false")
}

func TestAnAgentHasTheColorOfItsShape(t *testing.T) {
	r := newRig(t)
	r.spawnAgent("red", 1, components.Shape{Color: "#f00"})
	r.spawnAgent("odd", 2, components.Shape{Color: "no such color"})
	r.start(api.Server, `local all = Agents:GetAll()
		print(all[1].Color == Color.white, all[2].Color == Color.red, all[3].Color == Color.white)`).step(1)
	r.expect("true true true")
}

func TestAWorldWithoutBuiltinsHasNoAgents(t *testing.T) {
	r := newRig(t)
	r.world = ecs.NewMirror(ecs.Config{})
	r.start(api.Client, `print(#Agents:GetAll(), Agents:GetLocalAgent(), #Players:GetAll(), #World:Near({ x = 0 }, 1), AgentInput:IsButtonDown(0))`).step(1)
	r.expect("0 nil 0 0 false")
}

func TestControlsLieOverOtherInputUntilReleased(t *testing.T) {
	const jump, crouch, fire = 1, 2, 8
	under := components.AgentInput{MoveX: -1, Yaw: 30, Buttons: jump | crouch, Pressed: jump | crouch}
	r := server(t, `AgentInput:SetMoveDirection(Vector2.new(3, 4))
		AgentInput:SetButtonState(EInputButton.Jump, false)
		Scheduler:OnTick(function()
			AgentInput:SetButtonState(EInputButton.Fire, true)
			print(AgentInput:IsButtonDown(EInputButton.Fire), AgentInput:IsJustPressed(3), AgentInput:GetLookRotation().y)
			if Time.Tick == 3 then AgentInput:Release() end
		end)`)
	*r.built.AgentInput.Get(r.mine) = under
	for _, want := range []components.AgentInput{
		{MoveX: 0.6, MoveY: 0.8, Yaw: 30, Buttons: crouch | fire, Pressed: crouch | fire},
		{MoveX: 0.6, MoveY: 0.8, Yaw: 30, Buttons: crouch | fire, Pressed: crouch},
		under,
	} {
		if r.step(1); r.Controls.Over(under) != want {
			t.Errorf("tick %d: got %+v, want %+v", r.tick, r.Controls.Over(under), want)
		}
		r.Controls.ClearPressed()
	}
	r.expect("true true 30", "true false 30", "true false 30")
}

func TestAimHoldsButForgetsAHiddenTarget(t *testing.T) {
	r := newRig(t)
	foe := r.spawnAgent("foe", 4)
	r.start(api.Server, `local aim, foe = Agents:GetLocalAgent().Aim, Agents:GetEnemies()[1]
		aim:SetAimTarget(foe.Position, foe)
		assert(aim.Target == foe and aim.Direction == Vector3.right and aim.TargetPosition == foe.Position)
		Scheduler:Schedule(0.05, function() aim:ResetAimTarget() assert(aim.Direction == Vector3.forward) end)`)
	for _, want := range []components.Aim{{Active: true, X: 4, Target: foe}, {Active: true, X: 4}, {}} {
		if r.step(1); r.Controls.Aim() != want {
			t.Errorf("tick %d: got %+v, want %+v", r.tick, r.Controls.Aim(), want)
		}
		r.hidden[foe] = true
	}
	r.expect()
}

func aimHelper(t testing.TB) *rig {
	r := newRig(t)
	for n := range 20 {
		r.spawnAgent(strings.Repeat("a", n), float32(30-n))
	}
	return r.start(api.Server, `Scheduler:OnTick(function()
		local me, best, least = Agents:GetLocalAgent(), nil, math.huge
		local from = me.Position
		for _, enemy in ipairs(Agents:GetEnemies()) do
			local distance = Vector3.Distance(from, enemy.Position)
			if enemy.Health.IsAlive and distance < least then best, least = enemy, distance end
		end
		me.Aim:SetAimTarget(best.Position, best)
		AgentInput:SetButtonState(EInputButton.Fire, true)
	end)`)
}

func TestAnAimHelperIsCheap(t *testing.T) {
	r := aimHelper(t)
	report, allocations := r.step(2), testing.AllocsPerRun(100, func() { r.step(1) })
	if r.expect(); report.Used > 1500 || allocations > 250 || r.Controls.Aim().X != 11 {
		t.Errorf("%d instructions and %v allocations, to aim at %+v", report.Used, allocations, r.Controls.Aim())
	}
}

func BenchmarkStepOver20Agents(b *testing.B) {
	r := aimHelper(b)
	b.ReportAllocs()
	for b.Loop() {
		r.step(1)
	}
}
