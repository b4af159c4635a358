package benchmarks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

var luaWorkloads = []Workload{
	{Name: "lua-each", Description: "the movement rule as an interpreted Lua function of one entity, beside C Lua 5.4",
		Group: "lua", Target: 600, Entities: ecsEntities, Start: movementRule.interpreted().start},
	{Name: "lua-move", Description: "the same function compiled, beside C Lua 5.4",
		Group: "lua", Entities: ecsEntities, Start: movementRule.start},
	{Name: "lua-branch", Description: "a compiled rule that bounces, clamps and regenerates, beside C Lua 5.4",
		Group: "lua", Entities: ecsEntities, Start: branchingRule.start},
	{Name: "lua-chase", Description: "a rule that looks up walls and distances in outer tables, beside C Lua 5.4",
		Group: "lua", Entities: 300, Start: luaGame{folder: "chase", peer: true}.start},
	{Name: "lua-near", Description: "a rule that sums over World:Near, beside C Lua 5.4 with a grid of tables",
		Group: "lua", Entities: 2000, Start: luaGame{folder: "near", peer: true}.start},
	{Name: "lua-calls", Description: "plain Lua that calls functions, closures and methods, beside C Lua 5.4",
		Group: "lua", Entities: 20, Start: plainLua("calls").start},
	{Name: "lua-strings", Description: "plain Lua that builds and parses strings, beside C Lua 5.4",
		Group: "lua", Entities: 20, Start: plainLua("strings").start},
	{Name: "lua-astar", Description: "plain Lua that runs A* with a binary heap, beside C Lua 5.4",
		Group: "lua", Entities: 5, Start: plainLua("astar").start},
	{Name: "lua-objects", Description: "plain Lua that makes many small objects, beside C Lua 5.4",
		Group: "lua", Entities: 20, Start: plainLua("objects").start},
	{Name: "lua-spawn", Description: "a spawn from an asset with overrides, and a despawn",
		Group: "lua", Entities: 1000, Start: luaGame{folder: "spawn"}.start},
	{Name: "lua-event", Description: "an event and its handler",
		Group: "lua", Entities: 1000, Start: luaGame{folder: "event"}.start},
	{Name: "lua-idle", Description: "idle in a game that is all Lua",
		Group: "lua", Entities: 100_000, Start: startLuaIdle},
}

// A luaRule is the body of a function of pos, vel and mana, and the same in Go.
// Its numbers are multiples of a power of two, so floats and doubles agree exactly.
type luaRule struct {
	params, body string
	how          string // the expected prefix of the system's description, such as "compiled"
	inGo         func(*luaEntity)
}

type luaEntity struct{ x, y, vx, vy, mana float32 }

const arenaSize = 64

func luaEntityOf(i int) luaEntity {
	return luaEntity{float32(i * 7 % arenaSize), float32(i * 13 % arenaSize), velocityOf(i).X, velocityOf(i).Y, float32(i % 100)}
}

var movementRule = luaRule{params: "pos, vel", how: "compiled", body: `
	pos.x = pos.x + vel.x * Time.Delta
	pos.y = pos.y + vel.y * Time.Delta`,
	inGo: func(e *luaEntity) { e.x, e.y = e.x+e.vx*delta, e.y+e.vy*delta },
}

var branchingRule = luaRule{params: "pos, vel, mana", how: "compiled", body: `
	local x, y = pos.x + vel.x * Time.Delta, pos.y + vel.y * Time.Delta
	if x < 0 or x > SIZE then vel.x = -vel.x end
	if y < 0 or y > SIZE then vel.y = -vel.y end
	pos.x = math.max(0, math.min(SIZE, x))
	pos.y = math.max(0, math.min(SIZE, y))
	if mana.current >= 100 then return end
	mana.current = math.min(100, mana.current + 2 * Time.Delta)`,
	inGo: func(e *luaEntity) {
		e.x, e.vx = bounce(e.x, e.vx)
		e.y, e.vy = bounce(e.y, e.vy)
		e.mana = min(100, e.mana+2*delta)
	},
}

func bounce(at, speed float32) (float32, float32) {
	if at += speed * delta; at < 0 || at > arenaSize {
		speed = -speed
	}
	return max(0, min(arenaSize, at)), speed
}

// interpreted returns the rule with the cheapest addition that keeps it from being compiled.
func (r luaRule) interpreted() luaRule {
	r.body, r.how = r.body+"\nran = true", "interpreted"
	return r
}

// function returns Lua that defines the rule as the local function rule.
func (r luaRule) function() string {
	return fmt.Sprintf("local SIZE, ran = %d, false\nlocal function rule(%s) %s\nend\n", arenaSize, r.params, r.body)
}

// Heading stands in for Velocity, which the built-in movement would apply as well.
const ruleDeclarations = `
World:Component("Heading", { x = "float", y = "float" })
World:Component("Mana", { current = "float" })
World:System("rule", { query = { "Position", "Heading", "Mana" }, each = rule })`

func (r luaRule) start(entities int) (*Trial, error) {
	type Heading velocity
	type Mana struct{ Current float32 }
	room, err := scriptedRoom(r.function() + ruleDeclarations)
	if err != nil {
		return nil, err
	}
	world, spawned := room.World(), make([]ecs.Entity, entities)
	for i := range spawned {
		e := luaEntityOf(i)
		if spawned[i], err = world.Spawn(nil, components.Position{X: e.x, Y: e.y}, Heading{e.vx, e.vy}, Mana{e.mana}); err != nil {
			return nil, err
		}
	}
	headings, manas := ecs.NewMap[Heading](world), ecs.NewMap[Mana](world)
	var checksum float64
	trial := &Trial{Step: room.Tick, Check: func() error {
		for i, e := range spawned {
			p, h := room.Builtins().Position.Get(e), headings.Get(e)
			got := luaEntity{p.X, p.Y, h.X, h.Y, manas.Get(e).Current}
			if want := r.after(i, int(room.Now().Number)); got != want {
				return fmt.Errorf("entity %d is %v, not %v", e, got, want)
			}
			checksum += float64(got.x) + float64(got.y) + float64(got.vx) + float64(got.vy) + float64(got.mana)
		}
		if how := room.Systems()[0].Describe(); !strings.HasPrefix(how, r.how) {
			return errors.New("the rule is " + how)
		}
		return nil
	}}
	options := fmt.Sprintf("Room.Options.entities, Time.Delta = %d, %v", entities, delta)
	scripts := []string{options, r.function() + ruleDeclarations, luaFile("peer/rule")}
	return withCLua(trial, scripts, func() (float64, error) { return checksum, nil }), nil
}

// after returns the expected state of entity i after the given number of ticks.
func (r luaRule) after(i, ticks int) luaEntity {
	e := luaEntityOf(i)
	for range ticks {
		r.inGo(&e)
	}
	return e
}

func scriptedRoom(scenario string) (*systems.Room, error) {
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: scenario}}, nil)
	if err != nil {
		return nil, err
	}
	room := systems.NewRoom(systems.Config{TickRate: int(1 / delta)})
	instance, err := program.Load(room, scripting.Config{})
	if err == nil {
		err = instance.Link()
	}
	if err != nil {
		return nil, err
	}
	return room, room.Start()
}
