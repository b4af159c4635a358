package client_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/signin"
)

const identityGame = counterGame + `define("who", {}, function(_, player) return false, "[" .. player.Player.identity .. "]" end)`

var jwtSecret = []byte("a secret of thirty-two bytes, or more")

func withSignIn(hook signin.Func) func(*tickwire.ServerConfig) {
	return func(c *tickwire.ServerConfig) { c.SignIn = hook }
}

func checkJWT(t *testing.T, noGuests bool) signin.Func {
	hook, err := signin.JWT(signin.JWTConfig{Key: jwtSecret, NoGuests: noGuests})
	testkit.NoError(t, err)
	return hook
}

func serveJWT(t *testing.T, noGuests bool, changes ...func(*tickwire.ServerConfig)) *server {
	return serve(t, testgame.Lua(t, identityGame), append(changes, withSignIn(checkJWT(t, noGuests)))...)
}

// signedIn has a token that is good for a minute.
func signedIn(t *testing.T, subject string) client.Config {
	claims := jwt.MapClaims{"sub": subject, "exp": time.Now().Add(time.Minute).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(jwtSecret)
	testkit.NoError(t, err)
	return client.Config{Token: token}
}

func (s *server) turnsAway(config client.Config, code client.Code, reason string) {
	s.T.Helper()
	_, err := s.tryRoom("main", config)
	wantFarewell(s.T, err, code, reason)
}

func (p *player) wantIdentity(want string) {
	p.t.Helper()
	outcome := p.send("who", nil)
	if p.settle(); !errors.Is(*outcome, client.Refusal("["+want+"]")) {
		p.t.Errorf("the game sees the identity %v, want [%s]", *outcome, want)
	}
}

func (p *player) cutAndResume() {
	p.t.Helper()
	before := p.Stats().Reconnects
	p.cut()
	p.until(func() bool { return p.Stats().Reconnects > before })
	if last := p.statuses[len(p.statuses)-1]; last != client.Resumed {
		p.t.Errorf("statuses %v", p.statuses)
	}
}

func TestWithoutSignInAllAreGuestsAndATokenIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, identityGame))
		one, other := s.join(client.Config{Name: "same"}), s.join(client.Config{Name: "same"})
		if one.wantIdentity(""); one.Player() == other.Player() {
			t.Error("two guests share a player")
		}
		s.turnsAway(client.Config{Token: "x"}, client.CodeSignIn, "no sign-in")
	})
}

func TestOneIdentityIsOnePlayerAndStaysOnTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveJWT(t, false)
		first, other := s.join(signedIn(t, "u1")), s.join(signedIn(t, "u2"))
		first.wantIdentity("u1")
		second := s.join(signedIn(t, "u1"))
		wantFarewell(t, first.end(), client.CodeReplaced, "signed in somewhere else")
		second.wantIdentity("u1")
		other.wantIdentity("u2")
		s.join(client.Config{}).wantIdentity("")
		if second.Player() != first.Player() || len(first.statuses)+len(second.statuses) != 0 {
			t.Errorf("players %d and %d, statuses %v and %v", first.Player(), second.Player(), first.statuses, second.statuses)
		}
		for _, seen := range ecs.NewQuery1[components.Player](second.World()).All() {
			if seen.Identity != "" {
				t.Errorf("a client was sent the identity %q", seen.Identity)
			}
		}
	})
}

func TestExpiredTokenResumesButDoesNotJoin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, config := serveJWT(t, true), signedIn(t, "u1")
		s.turnsAway(client.Config{}, client.CodeSignIn, "no guests")
		s.turnsAway(client.Config{Token: "x"}, client.CodeSignIn, "not a well-formed JWT")
		p := s.join(config)
		p.ticks(30 * 100)
		s.turnsAway(config, client.CodeSignIn, "has expired")
		p.cutAndResume()
		p.wantIdentity("u1")

		p.tamper(lose, lose)
		p.cut()
		time.AfterFunc(40*time.Second, func() { p.tamper(nil, nil) })
		wantFarewell(t, p.end(), client.CodeSignIn, "has expired")
	})
}

func TestFailingHookCostsOnlyItsOwnClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		s := serve(t, testgame.Lua(t, identityGame), withSignIn(func(_ context.Context, a signin.Attempt) (string, error) {
			switch {
			case a.Token == "hang" || down.Load():
				<-t.Context().Done() // not the hook's own context
			case a.Token == "panic":
				panic("the database's password")
			case a.Token == "banned":
				return "u1", errors.New("you are banned")
			case a.Token == "long":
				return strings.Repeat("x", ecs.MaxStringBytes+1), nil
			}
			return strings.Join([]string{a.Token, a.Name, a.Room, a.Address.String()}, " "), nil
		}))
		p := s.join(client.Config{Token: "good", Name: "n"})
		for token, reason := range map[string]string{"hang": "took too long", "panic": "failed on the server", "banned": "you are banned", "long": "at most"} {
			s.turnsAway(client.Config{Token: token}, client.CodeSignIn, reason)
		}
		p.wantIdentity("good n main memory")
		if s.Log.Count("hook panicked") != 1 {
			t.Error("the panic should be logged")
		}

		down.Store(true)
		p.cutAndResume()
		time.AfterFunc(time.Second, func() { _ = s.Stop() })
		s.turnsAway(client.Config{}, client.CodeShutdown, "shutting down")
	})
}

// claiming joins with a resume token in its first hello, and returns the server's answer.
func (s *server) claiming(room, resume string) []byte {
	conn, err := s.Dial(s.T.Context(), joinAddress)
	testkit.NoError(s.T, err)
	s.T.Cleanup(conn.Abort)
	testkit.NoError(s.T, conn.WriteFrame(wire.Hello{Room: room, Resume: resume}.Append(nil)))
	frame, err := conn.ReadFrame(1 << 10)
	testkit.NoError(s.T, err)
	return slices.Clone(frame)
}

func TestOnlyTheRightResumeTokenGetsAPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		var mine wire.Welcome
		tap := &cable{to: s.Dial, down: func(frame []byte) []byte {
			if w, err := wire.ParseWelcome(frame); err == nil {
				mine = w
			}
			return frame
		}}
		joined, err := client.Join(t.Context(), tap.dial, joinURL, client.Config{})
		testkit.NoError(t, err)
		defer joined.Close()
		p, token := &player{Client: joined, t: t}, mine.Resume
		for _, wrong := range []string{token[1:], token[:len(token)-1], token + "A", strings.ToLower(token), "\x00"} {
			got, err := wire.ParseWelcome(s.claiming("main", wrong))
			if err != nil || got.Resumed || got.Player == p.Player() || got.Resume == token || got.Resume == wrong {
				t.Errorf("%q got %+v, %v", wrong, got, err)
			}
		}
		p.ticks(30)
		if got, err := wire.ParseWelcome(s.claiming("main", token)); err != nil || got.Resume != token || got.Player != p.Player() {
			t.Errorf("the right token got %+v, %v", got, err)
		}
		wantFarewell(t, p.end(), client.CodeReplaced, "connected again")
	})
}

func TestWrongResumeTokenDoesNotSkipSignIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveJWT(t, true, withData(t.TempDir()))
		for _, room := range []string{"main", "attic", "*"} {
			if got, err := wire.ParseClose(s.claiming(room, "made up")); err != nil || got.Code != wire.CloseSignIn {
				t.Errorf("%s: got %+v, %v", room, got, err)
			}
		}
		s.wantRooms("main")
	})
}
