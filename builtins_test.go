package tickwire_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

const ownNames = `World:Component("Velocity", { x = "float", gear = "int" })
	World:OnStart(function() World:Spawn("car") end)
	World:System("show", { query = { "Position", "Velocity" }, each = function(at, velocity) print(at.x, velocity.gear) end })`

func ownNamesGame(more string) files {
	return files{"game.lua": ownNames + more, "assets/car.json": `{"components": {"Position": {}, "Velocity": {"x": 30, "gear": 2}}}`}
}

func (e *edited) wantWarning(text string) {
	e.t.Helper()
	report, err := e.game.Check(e.t.Context())
	succeed(e.t, err)
	wantTexts(e.t, fmt.Sprint(report.Warnings), text)
}

func TestAGamesOwnComponentTakesABuiltInsName(t *testing.T) {
	e := edit(t, ownNamesGame(""))
	e.save(ownNamesGame(" -- edited"))
	succeed(t, e.Tick())
	restored := startRoom(t, e.game, tickwire.RoomConfig{
		State: e.AppendState(nil), Print: func(line string) { e.printed = append(e.printed, line) },
	})
	succeed(t, restored.Tick())
	if got := strings.Join(e.printed, "; "); got != "0 2; 0 2; 0\t2" {
		t.Errorf("printed %q, want a car that the built-in movement leaves alone", got)
	}
	e.wantWarning(`its own component "Velocity", so the built-in one is off`)
}

func TestAGamesOwnSystemTakesABuiltInsName(t *testing.T) {
	e := edit(t, script(`World:OnStart(function() World:Spawn({ Position = {}, Velocity = { x = 30 } }) end)
		World:System("movement", { query = "Position", each = function(at) at.x = at.x + 100 print(at.x) end })`))
	succeed(t, e.Tick())
	if got := strings.Join(e.printed, "; "); got != "100; 200" {
		t.Errorf("printed %q", got)
	}
	e.wantWarning(`its own system "movement", so the built-in one is off`)
}

func TestAGoStructTakesABuiltInsNameBeforeTheStartOnly(t *testing.T) {
	type Health struct{ Hearts string }
	e := edit(t, script(`World:OnStart(function() print(World:First("Health").Health.hearts) end)`), func(room *tickwire.Room) error {
		_, err := room.World().Spawn(nil, components.Health{Current: 7}, Health{"three"})
		return err
	})
	builtin := ecs.NewQuery1[components.Health](e.World()).First()
	if fmt.Sprint(e.printed) != "[three]" || e.Builtins().Health.Get(builtin).Current != 7 {
		t.Errorf("printed %q, or the built-in has lost its value", e.printed)
	}
	_, err := ecs.Register[Health](edit(t, script("")).World())
	wantTexts(t, fmt.Sprint(err), "cannot both be the component Health")
}

func TestAReloadCannotChangeWhoHasABuiltInsName(t *testing.T) {
	const own = `World:Component("Health", { current = "int", max = "int" })`
	wantTexts(t, fmt.Sprint(edit(t, script("")).try(script(own))), "game.lua:1", "needs a restart")
	wantTexts(t, fmt.Sprint(edit(t, script(own)).try(script(""))), "game.lua:1", "needs a restart")
}
