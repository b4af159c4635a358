package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func TestFiltersNarrowEachQuestion(t *testing.T) {
	start(t, `World:OnStart(function()
		local plain = World:Spawn({ Position = { x = 2 }, Collider = {} })
		World:Spawn({ Position = { x = 4 }, Collider = {}, Health = {} })
		World:Store("cellar"):Spawn({ Position = { x = 6 }, Collider = {}, Health = {}, Team = {} })
		for _, filter in ipairs({ {}, { with = "Health" }, { with = { "Health", "Team" } }, { without = "Team", ignore = plain },
			{ store = "cellar" }, { store = "attic" } }) do
			local nearest, hit = World:Nearest({}, math.huge, filter), World:Raycast({}, { x = 5 }, math.huge, filter)
			print(#World:Near({}, 9, filter), nearest and nearest.Position.x, hit and hit.distance)
		end
	end)`).wantPrinted("3 2 1.5; 2 4 3.5; 1 6 5.5; 1 4 3.5; 1 6 5.5; 0 nil nil")
}

func TestRaysMeetTilesAndCollidersInBothPlanes(t *testing.T) {
	const script = `World:OnStart(function()
		local me = World:Spawn({ Position = { x = 0.5, [UP] = 0.5, [OFF] = 7 }, Collider = {} })
		World:Spawn({ Position = { x = 0.5, [UP] = 2 }, Collider = { response = "pass" } })
		World:Spawn({ Position = { x = 4, [UP] = 0.5 }, Collider = { shape = "box", width = 2 } })
		local function show(hit)
			print(hit.entity:Has("TileMap"), hit.position.x, hit.position[UP], hit.position[OFF], hit.normal.x, hit.normal[UP], hit.distance)
		end
		show(World:Raycast(me, { [UP] = 3 }, 10, { with = "Health" }))
		show(World:Raycast(me.Position, { [UP] = 1 }, 4.5))
		show(World:Raycast(me, Vector3.new(1, 0, 0), 10))
		print(World:Raycast(me, { [UP] = 1 }, 4.4), World:Raycast(me, Vector3.zero, 0))
	end)`
	for plane, axes := range map[space.Plane]string{space.XY: `local UP, OFF = "y", "z" `, space.XZ: `local UP, OFF = "z", "y" `} {
		const wall = "true 0.5 5 7 0 -1 4.5; "
		setup{script: axes + script, room: systems.Config{Plane: plane}, inGo: func(room *systems.Room) error {
			m, err := room.Maps().New(8, 8, space.MapOptions{})
			testkit.NoError(t, err)
			return m.SetSolid(0, 5, true)
		}}.start(t).wantPrinted(wall + wall + "false 3 0.5 7 -1 0 2.5; nil nil")
	}
}

func TestAVector2IsXAndYInEveryQuestion(t *testing.T) {
	const script = `World:OnStart(function()
		local at = Vector2.new(3, 4)
		local here = World:Spawn({ Position = at, Collider = {} })
		World:Spawn({ Position = { x = 3, z = 4 } })
		print(World:Near(at, 1)[1] == here, World:Nearest(at, 1) == here)
		for _, ask in ipairs({
			function() return World:Raycast(Vector2.new(0, 4), { x = 1 }, 9).distance end,
			function() return World:Raycast({ x = 3 }, Vector2.new(0, 1), 9).distance end,
			function() return World:Path({}, at)[1].y end,
		}) do
			local ok, answer = pcall(ask)
			print(ok and answer or answer:match("the %a+ is a Vector2"))
		end
	end)`
	for plane, want := range map[space.Plane]string{
		space.XY: "true true; 2.5; 3.5; 4",
		space.XZ: "true true; the position is a Vector2; the direction is a Vector2; the position is a Vector2",
	} {
		setup{script: script, room: systems.Config{Plane: plane}}.start(t).wantPrinted(want)
	}
}

func TestRaysSeeEarlierCommandsButNotUndoneOnes(t *testing.T) {
	g := start(t, `local door
		local function look() local hit = World:Raycast({}, { x = 1 }, 99)  print(hit and hit.distance) end
		World:OnStart(function() door = World:Spawn({ Position = { x = 5 }, Collider = {} }) end)
		for name, edit in pairs({
			move = function() door.Position.x = 8 end,
			widen = function() door.Collider.width = 12 end,
			open = function() door.Collider.response = "pass" end,
			fail = function() door:Despawn()  World:Spawn({ Position = { x = 1 }, Collider = {} })  look()  error("no") end,
			look = function() end,
		}) do Commands:Define(name, { from = "player", run = function() look() edit() end }) end`)
	player := g.join("p")
	for _, name := range []string{"fail", "move", "fail", "widen", "open", "look"} {
		g.Submit(player, systems.Request{Name: name})
	}
	testkit.ErrorContains(t, g.Tick(), "no")
	g.wantPrinted("4.5; 0.5; 4.5; 7.5; 0.5; 7.5; 2; nil")
}

func TestMistakesInQuestionsNameTheirCause(t *testing.T) {
	for call, want := range map[string]string{
		`World:Near({}, 1, { whith = "Health" })`:              `World:Near: unknown option "whith" (did you mean "with"?)`, //nolint:misspell // The mistake is what is tested.
		`World:Nearest({}, 1, { without = { "Helth" } })`:      `(did you mean "Health"?)`,
		`World:Nearest({}, 1, { ignore = { World:First() } })`: `ignore must be one entity, got table`,
		`World:Nearest({}, 1, { store = "" })`:                 `a store needs a name`,
		`World:Nearest({}, 1, "Health")`:                       `argument 3 (filter) must be a table, got string`,
		`World:Nearest({ x = 0/0 }, 1)`:                        `World:Nearest: expected finite numbers`,
		`World:Raycast({}, { x = math.huge }, 1)`:              `World:Raycast: expected finite numbers`,
		`World:Raycast({}, { z = 1 }, 1)`:                      `the direction has no length in the game's plane, xy`,
		`World:Raycast({}, { X = 1 }, 1)`:                      `the direction has no x, y or z`,
		`World:Raycast({}, { x = 1 }, -1)`:                     `the distance cannot be -1`,
		`World:Raycast(World:Spawn({}), { x = 1 }, 1)`:         `has no Position`,
	} {
		_, err := setup{script: "World:OnStart(function() " + call + " end)"}.try(t)
		testkit.ErrorContains(t, err, want)
	}
}
