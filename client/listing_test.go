package client_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

const adminToken = "sixteen letters!"

func withAdminToken(c *tickwire.ServerConfig) { c.AdminToken = adminToken }

func (s *server) askForRooms(from, token string) *http.Request {
	request := httptest.NewRequestWithContext(s.T.Context(), http.MethodGet, "http://localhost/rooms", nil)
	request.RemoteAddr = from + ":1"
	request.Header.Set("Authorization", "Bearer "+token)
	return request
}

// wantAtRooms checks what /rooms tells a caller at an address, who offers a token.
func (s *server) wantAtRooms(from, token string, want ...string) {
	s.T.Helper()
	synctest.Wait()
	page := httptest.NewRecorder()
	s.Handler().ServeHTTP(page, s.askForRooms(from, token))
	var rooms []tickwire.RoomInfo
	testkit.NoError(s.T, json.Unmarshal(page.Body.Bytes(), &rooms))
	var got []string
	for _, room := range rooms {
		got = append(got, room.Name)
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		s.T.Errorf("/rooms has %q, want %q", got, want)
	}
}

func (s *server) wantListed(want ...string) { s.T.Helper(); s.wantAtRooms("127.0.0.1", "", want...) }

// listableGame lets players list and unlist their room.
func listableGame(t *testing.T) *tickwire.Game {
	game := testgame.Lua(t, roomsGame)
	game.Setup(func(room *tickwire.Room) error {
		type listing struct{ Listed bool }
		return systems.Define(room, systems.Command{Name: "list", From: systems.FromPlayer}, func(p *listing, _ ecs.Entity) error {
			room.SetListed(p.Listed)
			return nil
		})
	})
	return game
}

func (p *player) list(listed bool) { p.t.Helper(); p.do("list", map[string]any{"listed": listed}) }

func TestANamedRoomIsKnownOnlyToTheOperator(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, seats(t, 2), withAdminToken)
		s.joinRoom("just-us", guest)
		s.wantListed("main")
		s.wantAtRooms("127.0.0.1", "a wrong token", "main")
		s.wantAtRooms("192.0.2.1", adminToken, "main") // it has crossed a network in the clear
		s.wantAtRooms("127.0.0.1", adminToken, "just-us", "main")

		var got []string
		for range 3 {
			got = append(got, s.joinRoom("*", guest).Room())
		}
		if slices.Contains(got, "just-us") {
			t.Errorf("strangers were seated in %q", got)
		}
		s.wantListed("main", got[2])
	})
}

func TestListingOutlastsARestore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := listableGame(t)
		s := serve(t, game, withData(t.TempDir()))
		s.join(guest).list(false)
		found := s.joinRoom("*", guest).Room()
		s.joinRoom("just-us", guest)
		s.joinRoom("lobby", guest).list(true)
		s.wantListed("lobby", found)

		s.restart(game)
		time.Sleep(time.Second)
		for _, room := range []string{found, "just-us", "lobby"} {
			s.joinRoom(room, guest)
		}
		s.wantListed("lobby", found)
	})
}

func TestACrowdIsNotSeatedInARoomThatUnlistsItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, `Players:OnJoin(function() Room:SetListed(false) end)`))
		seatedIn := make(chan string)
		for range 4 {
			go func() {
				p, err := s.tryRoom("*", guest)
				if err != nil {
					seatedIn <- err.Error()
					return
				}
				seatedIn <- p.Room()
			}()
		}
		got := slices.Sorted(slices.Values([]string{<-seatedIn, <-seatedIn, <-seatedIn, <-seatedIn}))
		s.wantRooms(got...)
		s.wantListed()
	})
}
