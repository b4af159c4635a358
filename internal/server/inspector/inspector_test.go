package inspector_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire"
)

func TestOnlyABearerOfTheTokenGetsIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		for name, c := range map[string]struct {
			change func(*http.Request)
			want   int
		}{
			"no token":     {func(r *http.Request) { r.Header.Del("Authorization") }, 401},
			"wrong token":  {func(r *http.Request) { r.Header.Set("Authorization", "Bearer x"+token) }, 401},
			"password":     {func(r *http.Request) { r.SetBasicAuth("", token) }, 401},
			"in the clear": {func(r *http.Request) { r.RemoteAddr = "192.0.2.1:50000" }, 403},
			"other site":   {func(r *http.Request) { r.Header.Set("Origin", "https://other.example") }, 403},
			"other host":   {func(r *http.Request) { r.Host = "other.example" }, 403},
		} {
			for path, method := range map[string]string{"/inspector/api/rooms": "GET", mainRoom + "/entities": "GET", mainRoom + "/pause": "POST"} {
				response := s.request(method, path, "", c.change)
				if challenge := response.Header().Get("WWW-Authenticate"); response.Code != c.want || strings.Contains(challenge, "Basic") {
					t.Errorf("%s, %s: got %d with the challenge %q, want %d", name, path, response.Code, challenge, c.want)
				}
			}
		}
		if s.Rooms()[0].Paused {
			t.Error("the room was paused")
		}
	})
}

func TestBadRequestsAreToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		for _, c := range []struct {
			method, path, body string
			code               int
			want               string
		}{
			{"POST", "2/pause", "", 404, "no such room"},
			{"GET", "/pause", "", 405, ""},
			{"GET", "/entities?from=-1", "", 400, "from must be"},
			{"GET", "/entities?player=Ann", "", 400, "player must be"},
			{"GET", "/entities?player=7", "", 404, "no such player"},
			{"GET", "/entities?search=" + strings.Repeat("a", 257), "", 400, "256 bytes"},
			{"GET", "/entities/7", "", 404, "gone"},
			{"GET", "/entities/1.5", "", 400, "id must be"},
			{"POST", "/commands", "", 400, "a command is"},
			{"POST", "/commands", `{}`, 400, "name is missing"},
			{"POST", "/commands", `{"name": "pay"} {}`, 400, "more follows"},
			{"POST", "/commands", `{"name": "pay"}}, "player": 7}`, 400, "more follows"},
			{"POST", "/commands", `{"name": "pay", "as": 1}`, 400, `"as"`},
			{"POST", "/commands", `{"name": "` + strings.Repeat("a", 1<<16) + `"}`, 400, "too large"},
			{"POST", "/commands", `{"name": "pay", "params": {"gold": ` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + `}}`, 400, "deep"},
		} {
			if response := s.request(c.method, mainRoom+c.path, c.body); response.Code != c.code || !strings.Contains(response.Body.String(), c.want) {
				t.Errorf("%.40s %.40s: got %d %s", c.path, c.body, response.Code, response.Body)
			}
		}
		if rooms := s.Rooms(); len(rooms) != 1 {
			t.Errorf("looking has started a room: %+v", rooms)
		}
	})
}

func TestLogHasALinkOnlyWithTheServersOwnToken(t *testing.T) {
	link := regexp.MustCompile(`inspector="http://127.0.0.1:\d+/inspector/#token=\w{16,}"`)
	for given, want := range map[string]bool{"": true, token: false} {
		var log bytes.Buffer
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		err := tickwire.Serve(ended, vault(t), tickwire.ServerConfig{Listen: "127.0.0.1:0", AdminToken: given, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err != nil || link.Match(log.Bytes()) != want || strings.Contains(log.String(), token) {
			t.Errorf("with the token %q: error %v, and the log:\n%s", given, err, &log)
		}
	}
}
