package server_test

import (
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

const adminToken = "sixteen-or-more-bytes"

// operated is a server in memory whose routes are called without a socket.
type operated struct{ *testgame.Server }

func operate(t *testing.T, run func(*systems.Tick) error) operated {
	game := tickwire.New("operated")
	game.Setup(func(room *tickwire.Room) error { return room.AddSystem(systems.Func("work", run)) })
	return operated{testgame.Serve(t, game, tickwire.ServerConfig{AdminToken: adminToken})}
}

func idle(*systems.Tick) error { return nil }

func (o operated) get(path string, changes ...func(*http.Request)) *httptest.ResponseRecorder {
	request, response := httptest.NewRequestWithContext(o.T.Context(), http.MethodGet, "http://localhost"+path, nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:50000"
	for _, change := range changes {
		change(request)
	}
	o.Handler().ServeHTTP(response, request)
	return response
}

func authorization(value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set("Authorization", value) }
}

var asAdmin = authorization("Bearer " + adminToken)

func (o operated) metrics() map[string]float64 {
	values := map[string]float64{}
	for _, match := range regexp.MustCompile(`(?m)^tickwire_(.*) (\S+)$`).FindAllStringSubmatch(o.get("/metrics", asAdmin).Body.String(), -1) {
		values[match[1]], _ = strconv.ParseFloat(match[2], 64)
	}
	return values
}

func TestOnlyTheAdminTokenOpensMetricsAndProfiles(t *testing.T) {
	basic := func(user, password string) func(*http.Request) {
		return func(r *http.Request) { r.SetBasicAuth(user, password) }
	}
	remote := func(r *http.Request) { r.RemoteAddr = "192.0.2.1:50000" }
	overTLS := func(r *http.Request) { r.TLS = &tls.ConnectionState{} }
	proxied := func(r *http.Request) { r.Header.Set("X-Forwarded-For", "127.0.0.1") }
	type changes = []func(*http.Request)
	synctest.Test(t, func(t *testing.T) {
		o := operate(t, idle)
		for name, c := range map[string]struct {
			changes
			want int
		}{
			"nothing, from loopback": {nil, 401},
			"empty bearer":           {changes{authorization("Bearer ")}, 401},
			"wrong bearer":           {changes{authorization("Bearer " + adminToken + "x")}, 401},
			"token as the user":      {changes{basic(adminToken, "")}, 401},
			"bearer":                 {changes{asAdmin}, 200},
			"basic":                  {changes{basic("anyone", adminToken)}, 200},
			"remote in the clear":    {changes{asAdmin, remote, proxied}, 403},
			"remote over TLS":        {changes{asAdmin, remote, overTLS}, 200},
			"remote, TLS, no token":  {changes{remote, overTLS}, 401},
		} {
			for path, want := range map[string]int{"/healthz": 200, "/metrics": c.want, "/debug/pprof/": c.want, "/debug/pprof/heap": c.want} {
				if got := o.get(path, c.changes...).Code; got != want {
					t.Errorf("%s: %s gave %d, want %d", name, path, got, want)
				}
			}
		}
		for path, want := range map[string]int{"/debug/pprof/hep": 404, "/debug/pprof/profile?seconds=0": 400, "/debug/pprof/trace?seconds=601": 400} {
			if got := o.get(path, asAdmin).Code; got != want {
				t.Errorf("%s gave %d, want %d", path, got, want)
			}
		}
	})
}

func TestHealthFailsWhileTheRoomIsStalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := operate(t, func(tick *systems.Tick) error {
			if tick.Number == 1 {
				time.Sleep(15 * time.Second)
			}
			return nil
		})
		for _, want := range []int{200, 503, 200} {
			time.Sleep(6 * time.Second)
			if got := o.get("/healthz"); got.Code != want {
				t.Errorf("got %d %s, want %d", got.Code, got.Body, want)
			}
		}
	})
}

func TestMetricsNameARuleThatIsSwitchedOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := operate(t, func(*systems.Tick) error { return systems.ErrOverrun })
		time.Sleep(time.Second)
		if got := o.metrics(); got[`rules_switched_off{rule="system \"work\""}`] != 1 {
			t.Errorf("got %v", got)
		}
	})
}

func TestMetricsFollowPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := operate(t, func(tick *systems.Tick) error {
			if tick.Number != 3 {
				return nil
			}
			time.Sleep(time.Second)
			return errors.New("slow and wrong")
		})
		const url = "tickwire://memory/main"
		if _, err := client.Join(t.Context(), o.Dial, url, client.Config{Token: "x"}); err == nil {
			t.Fatal("a token was taken")
		}
		if _, err := client.Join(t.Context(), o.Dial, url, client.Config{Name: "a\nb"}); err == nil {
			t.Fatal("a name with a line break was taken")
		}
		player, err := client.Join(t.Context(), o.Dial, url, client.Config{})
		if err == nil {
			defer player.Close()
			err = player.Send("unknown", nil, nil)
		}
		for err == nil && player.Replica().Tick() < 10 {
			err = player.Next(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		got := o.metrics()
		for name, want := range map[string]float64{
			"tick_seconds_count": 10, "tick_seconds_sum": 1, `system_seconds_total{system="work"}`: 1, "faulty_ticks_total": 1,
			"connections": 1, "clients": 1, "players": 1, "entities": 1, "keyframes_total": 1, "commands_total": 1,
			"refused_commands_total": 1, `refused_connections_total{reason="` + client.CodeSignIn.String() + `"}`: 1,
			`refused_connections_total{reason="refused"}`: 1, `refused_connections_total{reason="malformed"}`: 0,
		} {
			if got[name] != want {
				t.Errorf("%s is %v, want %v", name, got[name], want)
			}
		}
		if got["overload_seconds_total"] < 0.9 || got["received_bytes_total"] == 0 || got["round_trip_seconds_count"] == 0 || got["sent_bytes_total"] <= float64(player.Stats().Bytes) {
			t.Errorf("got %v", got)
		}
		player.Close()
		time.Sleep(time.Second)
		if got = o.metrics(); got["connections"]+got["clients"]+got["players"]+got["entities"] != 0 {
			t.Errorf("after the player has left: %v", got)
		}
	})
}

func TestTheManualListsEveryMetric(t *testing.T) {
	manual, err := os.ReadFile("../../docs/operating.md")
	if err != nil {
		t.Fatal(err)
	}
	names := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1]+" "+match[2])
		}
		return slices.Sorted(slices.Values(found))
	}
	synctest.Test(t, func(t *testing.T) {
		// A metric by rule shows only while some rule is switched off.
		o := operate(t, func(*systems.Tick) error { return systems.ErrOverrun })
		time.Sleep(time.Second)
		page := o.get("/metrics", asAdmin).Body.String()
		served, listed := names(`# TYPE (tickwire_\w+) (\w+)`, page), names("\\| `(tickwire_\\w+)` \\| (\\w+)", string(manual))
		if len(served) == 0 || !slices.Equal(served, listed) {
			t.Errorf("the server has\n%q\nand the manual\n%q", served, listed)
		}
		for _, match := range regexp.MustCompile(`reason="(.*?)"`).FindAllStringSubmatch(page, -1) {
			if !strings.Contains(string(manual), "`"+match[1]+"`") {
				t.Errorf("the manual lacks the reason %q", match[1])
			}
		}
	})
}
