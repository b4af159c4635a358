package inspector_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const (
	token    = "sixteen-or-more-bytes"
	mainRoom = "/inspector/api/rooms/main"
)

// inspected is a server in memory, with an admin token, for a test in virtual time.
type inspected struct{ *testgame.Server }

func vault(t *testing.T) *tickwire.Game { return testgame.LoadDir(t, "testdata/vault") }

func serve(t *testing.T, game *tickwire.Game, config tickwire.ServerConfig) *inspected {
	t.Helper()
	config.AdminToken = token
	return &inspected{testgame.Serve(t, game, config)}
}

func (s *inspected) dial(room, name string) (*client.Client, error) {
	return s.TryJoin(s.Dial, room, client.Config{Name: name})
}

func (s *inspected) join(name string) *client.Client {
	return s.Join("main", client.Config{Name: name})
}

// play lets time pass, in which the clients keep up.
func (s *inspected) play(span time.Duration, clients ...*client.Client) {
	s.T.Helper()
	for end := time.Now().Add(span); time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
		synctest.Wait()
		for _, c := range clients {
			testkit.NoError(s.T, c.Poll())
		}
	}
}

func (s *inspected) request(method, path, body string, changes ...func(*http.Request)) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(s.T.Context(), method, "http://localhost"+path, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Authorization", "Bearer "+token)
	for _, change := range changes {
		change(r)
	}
	response := httptest.NewRecorder()
	s.Handler().ServeHTTP(response, r)
	return response
}

func call[T any](s *inspected, method, path, body string) (result T) {
	s.T.Helper()
	response := s.request(method, path, body)
	if err := json.Unmarshal(response.Body.Bytes(), &result); err != nil || response.Code != http.StatusOK {
		s.T.Fatalf("%s %s: %d %s (%v)", method, path, response.Code, response.Body, err)
	}
	return result
}

// get reads a route of the room "main".
func get[T any](s *inspected, path string) T {
	s.T.Helper()
	return call[T](s, http.MethodGet, mainRoom+path, "")
}

func (s *inspected) post(path, body string) {
	s.T.Helper()
	call[struct{}](s, http.MethodPost, mainRoom+path, body)
}

func (s *inspected) tick() uint64 { return get[probe.Overview](s, "").Tick }

type entity struct {
	ID         ecs.Entity
	Components map[string]map[string]any
}

type page struct {
	Entities []entity
	Next     uint32
}

func (s *inspected) find(query string) []entity {
	s.T.Helper()
	return get[page](s, "/entities?"+query).Entities
}
