package tickwire_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

// heroVersions has four versions of one profile component. Each version holds the same hero.
var heroVersions = []struct{ script, hero string }{
	{
		`World:Component("Fighter", { xp = "int", gold = "int", bag = "string[]" }, { profile = true })
World:OnStart(function() World:Spawn({ Fighter = { xp = 7, gold = 3, bag = { "axe", "rope" } } }) end)`,
		`{"Fighter":{"bag":["axe","rope"],"gold":3,"xp":7}}`,
	}, {
		`World:Component("Hero", { exp = { type = "int", was = "xp" }, gold = "int", bag = "string[]" }, { profile = true, was = "Fighter" })`,
		`{"Hero":{"bag":["axe","rope"],"exp":7,"gold":3}}`,
	}, {
		`World:Component("Hero", { exp = { type = "int", was = "xp" }, cents = "int", bag = "string[]" }, {
  profile = true, was = "Fighter", version = 2, migrate = function(old) return { cents = old.gold * 100 } end })`,
		`{"Hero":{"bag":["axe","rope"],"cents":300,"exp":7}}`,
	}, {
		`World:Component("Champion", { experience = { type = "double", was = { "exp", "xp" } }, cents = "int", bag = "string" }, {
  profile = true, was = { "Hero", "Fighter" }, version = 3,
  migrate = function(old, version)
    if version < 2 then old.cents = old.gold * 100 end
    old.bag = table.concat(old.bag, ",")
    return old
  end })`,
		`{"Champion":{"bag":"axe,rope","cents":300,"experience":7}}`,
	},
}

// firstEntity is the id of the first entity that a room spawns.
const firstEntity ecs.Entity = 1

func profileJSON(w *ecs.World, e ecs.Entity) string {
	return string(testkit.Must(ecs.ProfileJSON(w.AppendProfile(nil, e))))
}

func TestSavesProfilesAndReloadsSleepThroughAnyVersions(t *testing.T) {
	for slept := range heroVersions {
		for woken := slept; woken < len(heroVersions); woken++ {
			e := edit(t, script(heroVersions[0].script))
			for _, version := range heroVersions[:slept+1] {
				e.save(script(version.script))
			}
			state, stored, want := e.AppendState(nil), e.World().AppendProfile(nil, firstEntity), heroVersions[woken]

			e.save(script(want.script))
			testkit.Equal(t, profileJSON(e.World(), firstEntity), want.hero)

			w := startRoom(t, e.game, tickwire.RoomConfig{State: state}).World()
			testkit.Equal(t, profileJSON(w, firstEntity), want.hero)

			profile, losses, err := w.ReadProfile(stored)
			player := testkit.Must(w.Spawn(nil))
			testkit.NoError(t, errors.Join(append(losses, err, w.Journal().AddProfile(player, profile))...))
			testkit.Equal(t, profileJSON(w, player), want.hero)
		}
	}
}

func TestARoomAndAProfileOnAServerSleepThroughThreeVersions(t *testing.T) {
	const rules = `
Players:OnJoin(function(player)
  if player.Fighter then player:Add("Fighter", { xp = 7, gold = 3, bag = { "axe", "rope" } }) end
end)`
	load := func(script string) *tickwire.Game {
		return testgame.Load(t, files{"game.lua": script, "game.json": `{"name": "heroes", "reconnectSeconds": 0}`})
	}
	guest, data := client.Config{Name: "ann", GuestSecret: "sixteen letters!"}, t.TempDir()
	server := testgame.Serve(t, load(heroVersions[0].script+rules), tickwire.ServerConfig{Data: data})
	awaitPlayers := func(n int) {
		testkit.Await(t, "the number of players", func() bool { return server.Rooms()[0].Players == n })
	}
	c := server.Join("main", guest)
	awaitPlayers(1)
	c.Close()
	awaitPlayers(0) // A player who is still seated would be migrated with the room.
	testkit.NoError(t, server.Stop())

	last := heroVersions[len(heroVersions)-1]
	testkit.ErrorContains(t, server.Start(load(strings.Replace(last.script, "old.gold", "old.golf", 1))), "game.lua:4")

	game, heroes := load(last.script), make(chan string, 2)
	game.Setup(func(room *tickwire.Room) error {
		room.OnJoin(func(player ecs.Entity, _ any) error {
			heroes <- profileJSON(room.World(), firstEntity) + profileJSON(room.World(), player)
			return nil
		})
		return nil
	})
	testkit.Equal(t, testkit.Must(game.CheckData(t.Context(), data, "")), tickwire.DataReport{Saves: 1, Profiles: 1})
	testkit.NoError(t, server.Start(game))
	server.Join("main", guest)
	testkit.Await(t, "OnJoin", func() bool { return len(heroes) > 0 })
	testkit.Equal(t, <-heroes, last.hero+last.hero)
}

func TestAKeptPlayersComponentBecomesItsProfile(t *testing.T) {
	game := func(options string) *tickwire.Game {
		return testgame.Load(t, files{"game.json": `{"keepPlayers": true}`, "game.lua": `World:Component("Progress", { xp = "int" }, ` + options + `)
Players:OnJoin(function(player) player:Add("Progress", { xp = 7 }) end)`})
	}
	ann := systems.Applicant{Name: "ann", Identity: "ann", Account: "a", Hold: "h"}
	room := startRoom(t, game("{}"), tickwire.RoomConfig{})
	player := testkit.Must(room.Join(ann))
	room.Leave(player)
	testkit.NoError(t, room.Tick())

	room = startRoom(t, game("{ profile = true }"), tickwire.RoomConfig{State: room.AppendState(nil)})
	testkit.Equal(t, testkit.Must(room.Join(ann)), player)
	testkit.Equal(t, profileJSON(room.World(), player), `{"Progress":{"xp":7}}`)
}

const firstPurse = `World:Component("Purse", { gold = "int", owner = "entity", note = "string" })
World:OnStart(function()
  local first = World:Spawn({ Purse = { gold = 1, note = "a" } })
  World:Spawn({ Purse = { gold = 2, owner = first } })
end)`

// secondPurse has the body of its migrate function in line 3.
func secondPurse(body string) string {
	return `World:Component("Purse", { cents = "int", holder = "entity", note = "string" }, { version = 2,
  migrate = function(old, version)
    ` + body + `
  end })`
}

func TestAFailingMigrateChangesNothingAndNamesItsLine(t *testing.T) {
	settings := `{"limits": {"instructions": 100000}}`
	e := edit(t, files{"game.lua": firstPurse, "game.json": settings})
	state := e.AppendState(nil)
	const impure = "migrate only converts its arguments"
	for body, want := range map[string][]string{
		`if old.gold == 2 then error("boom") end return {}`:          {"game.lua:3", "boom", "Purse of entity 2", "from version 1 to 2"},
		`return { cents = old.golf * 100 }`:                          {"game.lua:3"},
		`while true do end`:                                          {"game.lua:3"},
		`old.cents = 1`:                                              {"game.lua:2", "returned nothing"},
		`return 5`:                                                   {"game.lua:2", "a table of fields"},
		`return { cent = 1 }`:                                        {"game.lua:2", `no field "cent"`, `"cents"`},
		`return { gold = old.gold * 100 }`:                           {"game.lua:2", `no field "gold"`},
		`return { cents = 0/0 }`:                                     {"game.lua:2", "Purse.cents"},
		`World:Spawn({}) return {}`:                                  {"game.lua:3", impure},
		`return { cents = math.random(5) }`:                          {"game.lua:3", impure},
		`return { cents = coroutine.wrap(math.random)(5) }`:          {impure},
		`math.randomseed(1) return {}`:                               {"game.lua:3", impure},
		`if old.owner then old.owner.Purse.note = "b" end return {}`: {impure},
	} {
		t.Run(body, func(t *testing.T) {
			_, err := testgame.Load(t, files{"game.lua": secondPurse(body), "game.json": settings}).NewRoom(tickwire.RoomConfig{State: state, AllowDataLoss: true})
			testkit.ErrorContains(t, err, want...)
			e.refuse(script(secondPurse(body)), want...)
			testkit.DeepEqual(t, e.AppendState(nil), state)
		})
	}
}

func TestMigrateRunsOnceForEachValueAndPassesEntitiesOn(t *testing.T) {
	next := script(secondPurse(`print(version, old.gold) return { cents = old.gold * 100, holder = old.owner }`) + `
World:OnLoad(function() for _, p in World:Query("Purse") do print(p.cents, p.holder, p.note) end end)`)
	const migrated, loaded = "1 1, 1 2, ", "100 nil a, 200 entity 1 "
	e := edit(t, script(firstPurse))
	state := e.AppendState(nil)
	e.save(next)
	e.wantPrinted(migrated + loaded)
	e.save(next)
	e.wantPrinted(loaded)
	e.restart(e.AppendState(nil))
	e.wantPrinted(loaded)
	e.restart(state)
	e.wantPrinted(migrated + loaded)
}

// restart replaces the room by one that the latest game restores from a state.
func (e *edited) restart(state []byte) {
	e.Room = startRoom(e.t, e.game, tickwire.RoomConfig{State: state, Print: func(line string) {
		e.printed = append(e.printed, strings.ReplaceAll(line, "\t", " "))
	}})
}

func TestAFieldThatMigrateLeavesOutStillHasToFit(t *testing.T) {
	e := edit(t, script(firstPurse))
	e.refuse(script(`World:Component("Purse", { note = "int" }, { version = 2, migrate = function() return {} end })`), "Purse.note of entity 1 would be lost as int")
	e.refuse(script(`World:Component("Purse", { note = "string" }, { version = 2 })`), "Purse.gold is no longer declared")
}

func TestDataOfALaterVersionIsRefused(t *testing.T) {
	e := edit(t, script(firstPurse))
	e.save(script(secondPurse(`return {}`)))
	e.refuse(script(firstPurse), "stored as version 2", "declares version 1")
	_, err := testgame.Lua(t, firstPurse).NewRoom(tickwire.RoomConfig{State: e.AppendState(nil), AllowDataLoss: true})
	testkit.ErrorIs(t, err, ecs.ErrLaterVersion)
}

func TestHandlersGetWaitingChangesMigratedAndNoOthers(t *testing.T) {
	next := script(`World:Component("Wallet", { cents = "int" }, { was = "Purse", version = 2, migrate = function(old) return { cents = old.gold * 100 } end })
Events:OnChanged("Wallet", function(e, old, new) print(e.id, old.cents, new.cents) end, { with = "Wallet" })`)
	for _, restarts := range []bool{false, true} {
		e := edit(t, script(firstPurse+` Events:OnChanged("Purse", print)`))
		purse := testkit.Must(e.World().Component("Purse"))
		testkit.NoError(t, e.World().Add(firstEntity, testkit.Must(purse.Patch(ecs.Fields{"gold": 5}))))
		if restarts {
			state := e.AppendState(nil)
			e.save(next)
			e.restart(state)
		} else {
			e.save(next)
		}
		e.tick()
		e.wantPrinted("1 100 500")
	}
}

func TestAComponentCanBeRenamedToAnyFreeName(t *testing.T) {
	const show = ` World:OnLoad(function() for _, v in World:Query("B") do print(v.n) end end)`
	const spawn = ` World:OnStart(function() World:Spawn({ A = { n = 4 } }) end)`
	renamed := script(`World:Component("B", { n = "int" }, { was = { "A", "Health" } })` + show)

	e := edit(t, script(`World:Component("A", { n = "int" }) World:Component("B")`+spawn))
	e.save(script(`World:Component("A", { n = "int" })`))
	state := e.AppendState(nil) // It still lists the removed B.
	e.save(renamed)
	e.restart(e.AppendState(nil))
	e.restart(state)
	e.wantPrinted("4, 4, 4")

	// The values of the game's own Health go to B, and those of the built-in Health stay.
	e.restart(edit(t, script(`World:Component("Health", { n = "int" })`+strings.Replace(spawn, "A", "Health", 1))).AppendState(nil))
	e.restart(edit(t, script(`World:OnStart(function() World:Spawn({ Health = {} }) end)`)).AppendState(nil))
	e.wantPrinted("4")
}

func TestClientsFollowAReloadThatMigrates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := gather(edit(t, script(strings.Replace(heroVersions[0].script, "Fighter = {", "NetComponent = {}, Fighter = {", 1))), 1)
		for _, version := range heroVersions[1:] {
			a.save(script(version.script))
			a.step()
		}
		replica := a.clients[0].World()
		testkit.Equal(t, replica.Get(firstEntity, testkit.Must(replica.Component("Champion"))).Fields()["cents"], any(int32(300)))
	})
}

func TestAComponentWithValuesStaysAProfileComponent(t *testing.T) {
	e := edit(t, script(heroVersions[0].script))
	local := strings.Replace(heroVersions[0].script, "profile = true", "", 1)
	e.refuse(script(local), "Fighter is no longer a profile component")
	_, err := testgame.Lua(t, local).NewRoom(tickwire.RoomConfig{State: e.AppendState(nil)})
	testkit.ErrorContains(t, err, "Fighter is no longer a profile component")
}

func TestMistakesInAComponentsOptionsNameTheirLine(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}, { profil = true }`:                          `"profile"`,
		`{}, { profile = 1 }`:                            "profile must be",
		`{ pet = "entity[]" }, { profile = true }`:       "C.pet: a profile cannot have entity fields",
		`{}, { version = 0 }`:                            "whole number from 1",
		`{}, { version = 1.5 }`:                          "whole number from 1",
		`{}, { version = 0/0 }`:                          "whole number from 1",
		`{}, { migrate = print }`:                        "needs a version of 2 or more",
		`{}, { was = "C" }`:                              "not the present one",
		`{}, { was = "a b" }`:                            `was: name "a b"`,
		`{}, { was = { 1 } }`:                            "list of strings",
		`{}, { was = "Other" }`:                          `a stored "Other" would belong to both`,
		`{}, { was = "Old" }`:                            `a stored "Old" would belong to both`,
		`{ a = "int", b = { type = "int", was = "a" } }`: `a stored "a" would belong to both a and b`,
	} {
		_, err := testgame.Lua(t, `World:Component("Other", {}, { was = "Old" })`+"\n"+`World:Component("C", `+arguments+`)`).NewRoom(tickwire.RoomConfig{})
		testkit.ErrorContains(t, err, "game.lua:2", want)
	}
}
