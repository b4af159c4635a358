package client_test

import (
	"errors"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const roomsGame = counterGame + `
define("door", { open = "bool" }, function(params) Room:SetOpen(params.open) end)
define("roll", {}, function() World:First("Counter").Counter.n = math.random(2e9) end)
`

// emptyFor is a little more than it takes an empty room to stop.
const emptyFor = serverconfig.DefaultEmptyRoomTimeout + time.Second

var guest client.Config

// do runs a command that has to succeed.
func (p *player) do(name string, params map[string]any) {
	p.t.Helper()
	outcome := p.send(name, params)
	p.settle()
	testkit.NoError(p.t, *outcome)
}

func (p *player) add(n int) { p.t.Helper(); p.do("add", map[string]any{"n": n}) }

func (p *player) wantCount(want int) {
	p.t.Helper()
	if got := p.count(); got != want {
		p.t.Errorf("the count in room %s is %d, want %d", p.Room(), got, want)
	}
}

func (s *server) wantRooms(want ...string) {
	s.T.Helper()
	synctest.Wait()
	var got []string
	for _, room := range s.Rooms() {
		got = append(got, room.Name)
	}
	if !slices.Equal(got, want) {
		s.T.Errorf("the rooms are %q, want %q", got, want)
	}
}

func (s *server) refusesRoom(room string, code client.Code, reason string) {
	s.T.Helper()
	_, err := s.tryRoom(room, guest)
	wantFarewell(s.T, err, code, reason)
}

func seats(t *testing.T, n int) *tickwire.Game {
	game := listableGame(t)
	game.Settings.MaxPlayers = n
	return game
}

func TestJoiningANameMakesARoomWithItsOwnWorldAndTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		s.wantRooms("main")
		inMain := s.join(guest)
		inMain.add(1)
		inMain.ticks(100)
		first := s.joinRoom("attic", guest)
		if first.Room() != "attic" || first.Replica().Tick() != 1 {
			t.Errorf("joined %s at tick %d", first.Room(), first.Replica().Tick())
		}
		first.add(20)
		s.joinRoom("attic", guest).wantCount(20)
		inMain.add(1)
		inMain.wantCount(2)
		s.wantRooms("attic", "main")
	})
}

func TestEachRoomHasItsOwnSeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		roll := func(room string) int {
			p := serve(t, testgame.Lua(t, roomsGame), func(c *tickwire.ServerConfig) { c.Seed = new(uint64(7)) }).joinRoom(room, guest)
			p.do("roll", nil)
			return p.count()
		}
		if a, again, b := roll("a"), roll("a"), roll("b"); a != again || a == b {
			t.Errorf("room a rolled %d and %d, and room b %d", a, again, b)
		}
	})
}

func TestABadNameMakesNoRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		for _, name := range []string{"../up", "ättic", "a b", "a*"} {
			if got, err := wire.ParseClose(s.claiming(name, "")); err != nil || got.Code != wire.CloseRefused {
				t.Errorf("%q got %+v, %v", name, got, err)
			}
		}
		s.wantRooms("main")
	})
}

func TestRoomsAreLimitedInNumberAndRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame), func(c *tickwire.ServerConfig) { c.MaxRooms, c.MaxNewRoomsPerSecond = 3, 1 })
		finish := func(p *player) {
			p.send("finish", nil)
			wantFarewell(t, p.end(), client.CodeShutdown, "game over")
			synctest.Wait()
		}
		a, b := s.joinRoom("a", guest), s.joinRoom("b", guest)
		s.refusesRoom("c", client.CodeBusy, "too many rooms: the limit is 3")
		s.joinRoom("a", guest)
		finish(a)
		finish(b)
		s.joinRoom("c", guest)
		s.refusesRoom("d", client.CodeBusy, "the limit is 1 a second")
		time.Sleep(time.Second)
		s.joinRoom("d", guest)
		s.wantRooms("c", "d", "main")
	})
}

func TestAnEmptyRoomStopsAndMainStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		for _, room := range []string{"main", "attic"} {
			p := s.joinRoom(room, guest)
			p.add(5)
			p.Close()
		}
		time.Sleep(emptyFor - 2*time.Second)
		back := s.joinRoom("attic", guest)
		back.ticks(30 * 40)
		back.wantCount(5)
		back.Close()
		time.Sleep(emptyFor - 2*time.Second)
		s.wantRooms("attic", "main")
		time.Sleep(2 * time.Second)
		s.wantRooms("main")
		s.join(guest).wantCount(5)
		s.joinRoom("attic", guest).wantCount(0)
	})
}

func TestRoomsAreListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, seats(t, 2), withAdminToken)
		s.joinRoom("full", guest)
		s.joinRoom("full", guest)
		s.joinRoom("half", guest)
		synctest.Wait()
		want := []tickwire.RoomInfo{
			{Name: "full", Kind: "main", Players: 2, MaxPlayers: 2, Tick: 3},
			{Name: "half", Kind: "main", Players: 1, MaxPlayers: 2, Open: true, Tick: 1},
			{Name: "main", Kind: "main", MaxPlayers: 2, Open: true, Listed: true, Tick: 3},
		}
		if got := s.Rooms(); !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
		page := httptest.NewRecorder()
		s.Handler().ServeHTTP(page, s.askForRooms("127.0.0.1", adminToken))
		const wantPage = `[{"name":"full","kind":"main","players":2,"maxPlayers":2,"open":false,"listed":false,"tick":3},` +
			`{"name":"half","kind":"main","players":1,"maxPlayers":2,"open":true,"listed":false,"tick":1},` +
			`{"name":"main","kind":"main","players":0,"maxPlayers":2,"open":true,"listed":true,"tick":3}]` + "\n"
		if page.Body.String() != wantPage || page.Header().Get("Content-Type") != "application/json" {
			t.Errorf("got %v %s", page.Header(), page.Body)
		}
	})
}

func TestAnyRoomIsTheFullestOpenOneWithASeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, seats(t, 3))
		s.joinRoom("shut", guest).list(true)
		s.joinRoom("shut", guest).do("door", map[string]any{"open": false})
		s.joinRoom("begun", guest).list(true)
		var got []string
		for range 7 {
			synctest.Wait()
			got = append(got, s.joinRoom("*", guest).Room())
		}
		fresh := got[5]
		if !slices.Equal(got, []string{"begun", "begun", "main", "main", "main", fresh, fresh}) || len(s.Rooms()) != 4 {
			t.Errorf("joined %q of %+v", got, s.Rooms())
		}
	})
}

func TestACrowdThatAsksForAnyRoomFillsAsFewAsItCan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, seats(t, 4), func(c *tickwire.ServerConfig) { c.MaxRooms = 10 })
		var crowd sync.WaitGroup
		for range 40 {
			crowd.Go(func() {
				if _, err := s.tryRoom("*", guest); err != nil {
					t.Error(err)
				}
			})
		}
		crowd.Wait()
		s.refusesRoom("*", client.CodeBusy, "too many rooms")
	})
}

func TestAnyRoomTakesTheGamesRefusalAsFinal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		_, err := s.tryRoom("*", client.Config{Options: map[string]bool{"banned": true}})
		wantFarewell(t, err, client.CodeRefused, "not you")
		s.wantRooms("main")

		s = serve(t, testgame.Lua(t, `World:OnStart(function() Room:SetOpen(false) end)`))
		if s.refusesRoom("*", client.CodeRefused, systems.ErrRoomNotOpen.Error()); len(s.Rooms()) != 2 {
			t.Errorf("the rooms are %+v", s.Rooms())
		}
	})
}

func TestARoomThatIsNotOpenTakesOnlyItsOwnPlayersBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		p := s.joinRoom("*", guest)
		p.do("door", map[string]any{"open": false})
		s.refusesRoom(p.Room(), client.CodeRefused, systems.ErrRoomNotOpen.Error())
		p.cutAndResume()
		p.do("door", map[string]any{"open": true})
		s.joinRoom(p.Room(), guest)
	})
}

// saboteur panics outside the rules, where a room cannot go on, once the counter is at 13.
type saboteur struct{ room *tickwire.Room }

func (saboteur) Intake() {}

func (s saboteur) Observe() {
	if count(s.room.World()) == 13 {
		panic("unlucky")
	}
}

func sabotagedGame(t *testing.T) *tickwire.Game {
	game := listableGame(t)
	game.Setup(func(room *tickwire.Room) error {
		switch room.Config().Name {
		case "stillborn":
			return errors.New("/secret/path is missing")
		case "stalled":
			return room.AddSystem(systems.Func("stall", func(*systems.Tick) error {
				if count(room.World()) > 0 {
					<-t.Context().Done()
				}
				return nil
			}))
		case "untidy":
			room.OnRelease(func() { panic("untidy") })
		}
		room.Attach(saboteur{room})
		return nil
	})
	return game
}

func TestOneRoomsFailureLeavesTheOthersAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t))
		bystander := s.joinRoom("bystander", guest)
		s.refusesRoom("stillborn", client.CodeRefused, "the room cannot start; the server's log says why")
		for _, room := range []string{"main", "untidy"} {
			p := s.joinRoom(room, guest)
			p.send("add", map[string]any{"n": 13})
			wantFarewell(t, p.end(), client.CodeShutdown, "the room has failed")
			s.joinRoom(room, guest).wantCount(0)
		}
		s.joinRoom("stalled", guest).send("add", nil)
		bystander.add(1)
		start := time.Now()
		if bystander.ticks(60); time.Since(start) > 2*time.Second || len(bystander.statuses) != 0 {
			t.Errorf("60 ticks took %v; statuses %v", time.Since(start), bystander.statuses)
		}
		for text, want := range map[string]int{"/secret/path": 1, "panic: unlucky": 2, "panic: untidy": 1} {
			s.wantLogged(text, want)
		}
	})
}

func TestAnyRoomPassesOverAStalledOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t))
		p := s.joinRoom("stalled", guest)
		p.list(true)
		p.send("add", nil)
		time.Sleep(5 * time.Second)
		if got := s.joinRoom("*", guest).Room(); got != "main" {
			t.Errorf("joined %s", got)
		}
	})
}

func TestAJoinThatMeetsTheRoomsEndGetsTheNextRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tick = time.Second / 30
		s := serve(t, testgame.Lua(t, roomsGame), withData(t.TempDir()), func(c *tickwire.ServerConfig) { c.EmptyRoomTimeout = 3 * tick })
		for i := range 12 {
			p := s.joinRoom("attic", guest)
			p.wantCount(i)
			p.add(1)
			p.Close()
			time.Sleep(time.Duration(i) * tick / 2)
		}
		if stops := s.Log.Count("stood empty"); stops == 0 || stops == 12 {
			t.Errorf("the room has stopped %d times", stops)
		}
	})
}
