package client_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// In this game the counter holds the length of the room's name. The room "vault" refuses all, and "trap" refuses
// whoever comes back.
const travelGame = `
World:Component("Counter", { n = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Counter = { n = #Room.Name }, Position = { x = #Room.Name } }) end)
local joins = 0
Players:OnJoin(function(player, options, moved)
  joins = joins + 1
  if Room.Name == "vault" then return false, "members only" end
  if Room.Name == "trap" and joins > 1 then return false, "no way back" end
  Players:NotifyOne(player, "hello", player.Player.identity .. (moved and " from " .. moved.from .. " with " .. moved.data or " anew"))
end)
Commands:Define("go", { from = "player", params = { to = "string" }, run = function(params, player)
  Room:SetOpen(Room.Name ~= "inn")
  Players:Move(player, params.to, "a sword")
end })
Commands:Define("wait", { from = "player", run = function() end })
`

type traveller struct {
	*player
	moves  []client.Move
	hellos []any
}

func (s *server) joinTraveller(room string, config client.Config) *traveller {
	p := &traveller{}
	config.OnMove = func(move client.Move) { p.moves = append(p.moves, move) }
	config.OnNotification = func(n client.Notification) { p.hellos = append(p.hellos, n.Data) }
	p.player = s.joinRoom(room, config)
	return p
}

// travel asks to be moved, and returns once the client has arrived somewhere.
func (p *traveller) travel(to string) client.Move {
	p.t.Helper()
	before := len(p.moves)
	p.send("go", map[string]any{"to": to})
	p.until(func() bool { return len(p.moves) > before })
	return p.moves[before]
}

// cutAtFirst breaks the connection in place of the first frame of a type.
func (c *cable) cutAtFirst(lost wire.Type) {
	var once sync.Once
	c.tamper(func(frame []byte) []byte {
		if wire.TypeOf(frame) == lost {
			once.Do(func() { c.newest.Abort(); frame = nil })
		}
		return frame
	}, nil)
}

func TestAClientFollowsAMoveAndStartsAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, testgame.Lua(t, travelGame)).joinTraveller("main", client.Config{})
		var heard []string
		replica.OnAdded(p.Replica(), func(_ ecs.Entity, c *Counter) { heard = append(heard, fmt.Sprint("+", c.N)) })
		replica.OnRemoved(p.Replica(), func(_ ecs.Entity, c *Counter) { heard = append(heard, fmt.Sprint("-", c.N)) })
		shown := p.Shown()
		testkit.NoError(t, p.SetInput(components.AgentInput{MoveX: 1}))
		p.ticks(50)

		moving := p.send("go", map[string]any{"to": "cellar"})
		synctest.Wait()
		p.tamper(nil, lose)
		late := p.send("wait", nil)
		synctest.Wait()
		p.tamper(nil, nil)
		for len(p.statuses) == 0 {
			time.Sleep(time.Millisecond)
			testkit.NoError(t, p.Poll())
		}
		testkit.ErrorIs(t, p.Send("wait", nil, nil), client.ErrMoved)
		p.until(func() bool { return len(p.moves) > 0 })

		testkit.NoError(t, *moving)
		testkit.ErrorIs(t, *late, client.ErrMoved)
		testkit.DeepEqual(t, p.moves, []client.Move{{From: "main", To: "cellar"}})
		testkit.DeepEqual(t, p.statuses, []client.Status{client.Moving})
		testkit.DeepEqual(t, heard, []string{"+4", "-4", "+6"})
		testkit.DeepEqual(t, p.hellos, []any{" anew", " from main with a sword"})
		testkit.DeepEqual(t, []any{p.Shown() == shown, count(shown.World()), p.Input(), p.Stats().Reconnects}, []any{true, 6, components.AgentInput{}, 0})
		done := p.send("wait", nil)
		p.settle()
		testkit.NoError(t, *done)
	})
}

func TestAClientThatIsTurnedAwayGoesBackOrToMain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, travelGame))
		for from, to := range map[string]string{"inn": "inn", "trap": "main", "main": "main"} { // The inn closes behind its guests.
			p := s.joinTraveller(from, client.Config{})
			testkit.Equal(t, p.travel("vault"), client.Move{From: from, To: to, TurnedAway: "members only"})
			testkit.DeepEqual(t, p.hellos, []any{" anew", " anew"})
		}
	})
}

func TestAMoveSurvivesTheLossOfItsCloseOrItsWelcome(t *testing.T) {
	for _, lost := range []wire.Type{wire.TypeClose, wire.TypeWelcome} {
		for _, to := range []string{"cellar", "*"} {
			synctest.Test(t, func(t *testing.T) {
				s := serve(t, testgame.Lua(t, travelGame))
				p := s.joinTraveller("inn", client.Config{})
				p.cutAtFirst(lost)
				testkit.Equal(t, p.travel(to).TurnedAway, "")
				testkit.Equal(t, len(ecs.NewQuery1[components.Player](p.World()).AppendEntities(nil)), 1)
				testkit.Equal(t, p.count(), len(p.Room()))
			})
		}
	}
}

func TestATicketStandsInForAnExpiredToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, travelGame), withSignIn(checkJWT(t, true)))
		p := s.joinTraveller("main", signedIn(t, "ann"))
		p.ticks(uint64(150 * p.TickRate()))
		p.travel("cellar")
		testkit.Equal(t, p.travel("vault").To, "cellar")
		testkit.DeepEqual(t, p.hellos, []any{"ann anew", "ann from main with a sword", "ann anew"})
	})
}

func TestAClientWhoseRoomIsGoneGoesToMain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, travelGame)
		s := serve(t, game)
		byName, moved := s.joinTraveller("attic", client.Config{}), s.joinTraveller("main", client.Config{})
		moved.travel("cellar")
		byName.tamper(lose, nil) // Neither hears that the server stops.
		moved.tamper(lose, nil)
		testkit.NoError(t, s.Stop())
		synctest.Wait()
		game.Settings.PlayersCannotStartRooms = true
		testkit.NoError(t, s.Start(game))
		for room, p := range map[string]*traveller{"attic": byName, "cellar": moved} {
			p.tamper(nil, nil)
			p.moves = nil
			p.until(func() bool { return len(p.moves) > 0 })
			testkit.Equal(t, p.moves[0], client.Move{From: room, To: "main", TurnedAway: fmt.Sprintf("there is no room %q", room)})
		}
	})
}

func TestPredictionGoesOnInAHiddenKindWithAnotherTickRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Load(t, testkit.Files{
			"game.json": `{"rooms": {"arena": {"tickRate": 10}}}`, "rooms/arena.lua": "",
			"game.lua":      travelGame + `Players:OnJoin(function(p) World:Spawn({ NetComponent = {}, Position = {}, Owner = { player = p } }) end)`,
			"predicted.lua": `Commands:Define("hop", { from = "player", run = function() World:First("Owner").Position.y = 5 end })`,
		}))
		p := s.joinTraveller("main", client.Config{})
		p.Shown()
		p.ticks(50)
		p.travel("*arena")
		testkit.DeepEqual(t, []any{p.Kind(), p.TickRate()}, []any{"arena", 10})
		predicted := p.Stats().PredictedTicks
		p.ticks(10)
		p.send("hop", nil)
		p.ticks(10)
		shown := p.Shown().World()
		at := ecs.NewMap[components.Position](shown).Get(ecs.NewQuery1[components.Owner](shown).AppendEntities(nil)[0])
		testkit.DeepEqual(t, []any{at.Y == 5, p.Stats().PredictedTicks > predicted+15, p.Stats().Corrections}, []any{true, true, 0})
	})
}

func TestModulesStartAfreshAfterAMove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lines []string
		host := frontend.NewHeadless(frontend.HeadlessConfig{Print: func(line string) { lines = append(lines, line) }})
		game := testgame.Lua(t, travelGame)
		game.Settings.Uploads = "any"
		p := serve(t, game).joinTraveller("main", client.Config{Host: host})
		for name, reflex := range map[string]bool{"plain": false, "paired": true} {
			files := testkit.Files{"module.json": fmt.Sprintf(`{"Name": %q, "IsReflex": %v}`, name, reflex), "scripts/main.lua": `print("hello")`}
			if reflex {
				files["scripts/server.lua"] = ""
			}
			testkit.NoError(t, p.Modules().Add(testgame.Module(t, files), nil))
		}
		starts := func() int { return strings.Count(strings.Join(lines, "\n"), "hello") }
		p.ticks(50)
		testkit.Equal(t, starts(), 2)
		p.travel("cellar")
		p.ticks(100)
		testkit.Equal(t, starts(), 4)
		testkit.Equal(t, p.Modules().Settled(), true)
	})
}

func TestAGuestsSecretMustBeLongEnough(t *testing.T) {
	_, err := client.Join(t.Context(), nil, joinURL, client.Config{GuestSecret: "1234"})
	testkit.ErrorContains(t, err, "16 to 128 bytes, not 4")
}
