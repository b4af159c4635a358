package tickwire_test

import (
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

const mapScript = `
World:Component("Guard", { ward = "entity" })
World:OnStart(function() World:LoadMap("cave") end)
World:OnLoad(function()
  local map = World:Map()
  print(map:IsSolid(0, 0), map:IsSolid(1, 0), World:Count("Health"), #map:Objects())
end)
`

// caveFile returns a map of 2 by 2 tiles, with an orc that has the given properties, a second orc and a sign.
func caveFile(walls, properties string) string {
	return fmt.Sprintf(`<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" source="stone.tsx"/>
 <layer name="Walls" width="2" height="2"><data encoding="csv">%s</data></layer>
 <objectgroup>
  <object id="1" name="boss" class="orc" x="8" y="0" width="8" height="8"><properties>%s</properties></object>
  <object id="2" type="orc" x="0" y="16"/>
  <object id="3" name="sign" x="0" y="0"><properties><property name="text" value="Beware"/></properties></object>
 </objectgroup>
</map>`, walls, properties)
}

func caveGame(script, properties string) files {
	var picture strings.Builder
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 8))); err != nil {
		panic(err)
	}
	return files{
		"game.lua":        script,
		"assets/orc.json": `{"components": {"Position": {"y": 7, "z": 7}, "Health": {"max": 10}}}`,
		"maps/cave.tmx":   caveFile("0,0,1,0", properties),
		"maps/stone.png":  picture.String(),
		"maps/stone.tsx": `<tileset name="stone" tilewidth="8" tileheight="8" tilecount="2" columns="2">
 <image source="stone.png" width="16" height="8"/>
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>`,
	}
}

func TestLoadMapSpawnsObjects(t *testing.T) {
	for plane, place := range map[string]string{"xy": "1.5 1.5 7", "xz": "1.5 7 1.5"} {
		game := caveGame(`
World:Component("Guard", { ward = "entity" })
World:OnStart(function()
  local objects = World:LoadMap("cave"):Objects()
  local boss = World:First("Guard")
  print(boss.Position.x, boss.Position.y, boss.Position.z, boss.Health.max, boss.Team.id, boss.Guard.ward.Health.max)
  print(objects[1].name, objects[1].class, objects[1].x, objects[1].width, next(objects[2].properties), objects[3].properties.text)
end)`, `<property name="Health.max" type="int" value="50"/><property name="Guard.ward" type="object" value="2"/>
<property name="Team" type="class"><properties><property name="id" type="int" value="4"/></properties></property>
<property name="sound.volume" value="loud"/>`)
		game["game.json"] = fmt.Sprintf(`{"plane": %q}`, plane)
		edit(t, game).wantPrinted(place + " 50 4 10, boss orc 1.5 1 nil Beware")
	}
}

func TestLoadMapNamesABadPropertyAndChangesNothing(t *testing.T) {
	for property, cause := range map[string]string{
		`name="Health.mxa" type="int" value="1"`:    `"max"`,
		`name="Helth.max" type="int" value="1"`:     `"Health"`,
		`name="Health.max" value="many"`:            "Health.max",
		`name="Guard.ward" type="object" value="3"`: "object 3, which is not spawned",
	} {
		e := edit(t, caveGame(`
World:Component("Guard", { ward = "entity" })
World:OnStart(function()
  World:NewMap(5, 5)
  print(select(2, pcall(World.LoadMap, World, "cave")), World:Map().width, World:Count("Health"))
end)`, "<property "+property+"/>"))
		testkit.Contains(t, e.printed[0], `maps/cave.tmx: object 1 "boss": property `+strings.Fields(property)[0][len("name="):], cause, " 5 0")
	}
}

func TestReloadReplacesTheTilesOfAChangedMap(t *testing.T) {
	e := edit(t, caveGame(mapScript, ""))
	e.wantPrinted("true false 2 3")
	testkit.NoError(t, e.Map().SetSolid(0, 0, false))
	e.save(script(mapScript + "-- edited"))
	e.wantPrinted("false false 2 3")
	e.refuse(files{"maps/cave.tmx": caveFile("0,0,1", "")}, "maps/cave.tmx")
	e.save(files{"maps/cave.tmx": caveFile("0,0,1,1", "")})
	e.wantPrinted("true true 2 3")
}

func TestRestoreKeepsTheSavedMap(t *testing.T) {
	state := edit(t, caveGame(mapScript, "")).AppendState(nil)
	for _, file := range []string{caveFile("0,0,0,1", ""), deleted} {
		e := edit(t, caveGame(mapScript, ""))
		e.write(files{"maps/cave.tmx": file})
		e.game, e.printed = testgame.LoadFS(t, e.fsys, "test"), nil
		e.Room = startRoom(t, e.game, tickwire.RoomConfig{State: state, Print: func(line string) {
			e.printed = append(e.printed, strings.ReplaceAll(line, "\t", " "))
		}})
		e.wantPrinted("true false 2 3")
		if file != deleted {
			e.save(script(mapScript + "-- edited"))
			e.wantPrinted("true false 2 3")
		}
	}
}

func TestLuaEditsAMap(t *testing.T) {
	edit(t, caveGame(`World:OnStart(function()
  print(World:Map())
  local map = World:NewMap(40, 3, { tileset = "stone", layers = { "floor", "things" } })
  map:SetTile(35.5, 1.5, 1)
  map:SetTile(35, 1, 2 + 2^31, "things")
  print(map == World:Map(), map.width, map.height, map:GetTile(35, 1), map:GetTile(35, 1, 1), map:IsSolid(35, 1), map:IsSolid(-1, 0))
  map:SetTile(35, 1, 0)
  print(map:GetTile(35, 1), map:IsSolid(35, 1), World:Count("Position"))
end)`, "")).wantPrinted("nil, true 40 3 2 1 true false, 1 false 0")
}

func TestLuaMistakesWithAMap(t *testing.T) {
	for call, cause := range map[string]string{
		`World:LoadMap("cvae")`:                              `"cave"`,
		`World:NewMap(1.5, 2)`:                               "the width must be a whole number from 1 to 4096",
		`World:NewMap(2, 2, { tilset = "stone" })`:           `"tileset"`,
		`map:SetTile(0, 0, -1)`:                              "the tile must be a whole number",
		`map:SetTile(0, 0, 3)`:                               "no tile 3",
		`map:GetTile(0, 0, "wals")`:                          `"Walls"`,
		`map:GetTile(0, 0, 0)`:                               "the layer must be a whole number from 1 to 1",
		`map:IsSolid(0/0, 0)`:                                "is not a place",
		`map:SetSolid(2, 0, true)`:                           "outside the map",
		`World:First("TileMap"):Despawn() map:IsSolid(0, 0)`: "no map any more",
	} {
		e := edit(t, caveGame(`World:OnStart(function() local map = World:LoadMap("cave") print(pcall(function() `+call+` end)) end)`, ""))
		testkit.Contains(t, e.printed[0], "false", cause)
	}
}

func TestFailedCommandLeavesTheMapAsItWas(t *testing.T) {
	e := edit(t, caveGame(mapScript+`
local kept
Commands:Define("fail", { from = "player", run = function()
  World:Map():SetSolid(1, 0, true)
  World:NewMap(90, 90):SetTile(1, 0, 1)
  World:LoadMap("cave")
  kept = World:First("TileMap")
  error("too late")
end })
Commands:Define("look", { from = "player", run = function()
  print(World:Map():IsSolid(0, 0), World:Map():IsSolid(1, 0), World:Count("Health"))
  World:Map():SetSolid(1, 0, true)
  World:NewMap(90, 90)
  World:LoadMap("cave")
  print(kept == World:First("TileMap"))
end })`, ""))
	player := testkit.Must(e.Join(systems.Applicant{Name: "one"}))
	e.Submit(player, systems.Request{Name: "fail"})
	e.Submit(player, systems.Request{Name: "look"})
	testkit.ErrorContains(t, e.Tick(), "too late")
	e.wantPrinted("true false 2 3, true false 2, false")
}

func TestWallsFollowAScriptThatWritesToChunks(t *testing.T) {
	e := edit(t, caveGame(`
World:OnStart(function() World:NewMap(32, 32):SetSolid(0, 0, true) end)
World:System("shift", { query = "TileChunk", every = 3, each = function(chunk) chunk.x = chunk.x + 1 end })
World:System("look", { after = "shift", run = function()
  if Time.Tick == 2 then World:First("TileChunk").TileChunk.solid[1] = 2 end
  print(World:Map():IsSolid(0, 0), World:Map():IsSolid(1, 0))
end })`, ""))
	e.tick()
	e.tick()
	e.wantPrinted("true false, false true, false false")
}

func TestGameWithItsOwnTileMap(t *testing.T) {
	e := edit(t, caveGame(`
World:Component("TileMap", { seed = "int" })
World:Component("TileChunk")
World:OnStart(function()
  World:Spawn({ TileMap = { seed = 9 }, TileChunk = {} })
  print(World:Map(), World:LoadMap("cave"):IsSolid(0, 0), World:Count("TileChunk"), World:First("TileMap").TileMap.seed)
end)`, ""))
	e.wantPrinted("nil true 1 9")
}
