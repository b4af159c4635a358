package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// buildWall gives a room a map with a wall at x = 3, from y = 0 to 3.
func buildWall(room *systems.Room) error {
	m, err := room.Maps().New(8, 8, space.MapOptions{})
	for y := 0.0; y < 3 && err == nil; y++ {
		err = m.SetSolid(3, y, true)
	}
	return err
}

func TestPathAndSeekGoRoundAWallInBothPlanes(t *testing.T) {
	const script = `local me, goal
		World:OnStart(function()
			me = World:Spawn({ Position = { x = 2.5, [UP] = 2.5, [OFF] = 7 } })
			goal = World:Spawn({ Position = { x = 4.5, [UP] = 2.5, [OFF] = 9 } })
			for _, corner in ipairs(World:Path(me, goal, { radius = 0.5 })) do print(corner.x, corner[UP], corner[OFF]) end
			print(#World:Path(me, { [UP] = 9 }), World:Path(me, { x = 3.5, [UP] = 0.5 }))
			me:Add("Seek", { target = goal, speed = 30 })
		end)
		World:System("watch", { stage = "post", after = "seek", run = function() print(me.Position.x, me.Position[UP], me.Position[OFF]) end })`
	for plane, axes := range map[space.Plane]string{space.XY: `local UP, OFF = "y", "z" `, space.XZ: `local UP, OFF = "z", "y" `} {
		g := setup{script: axes + script, room: systems.Config{Plane: plane, TickRate: 30}, inGo: buildWall}.start(t)
		g.wantPrinted("2.5 3.5 7; 4.5 3.5 7; 4.5 2.5 9; 1 nil")
		g.ticks(2).wantPrinted("2.5 3.5 7; 3.5 3.5 7")
	}
}

func TestPathNamesMistakesAndIsCharged(t *testing.T) {
	for call, want := range map[string]string{
		`World:Path({}, { x = 0 / 0 })`:                                              "World:Path: expected finite numbers",
		`World:Path({})`:                                                             "World:Path: argument 2 (to)",
		`World:Path({}, {}, { radios = 1 })`:                                         `did you mean "radius"`,
		`World:Path({}, {}, { radius = -1 })`:                                        "at least 0, not -1",
		`World:Path({}, {}, { radius = "far" })`:                                     "radius",
		`for x = 1, 5000 do World:Path({ x = -900, y = 1 }, { x = 900, y = 1 }) end`: "instructions",
	} {
		g := setup{script: `World:System("s", { run = function() ` + call + ` end })`, inGo: buildWall}.start(t)
		testkit.ErrorContains(t, g.Tick(), want)
	}
}
