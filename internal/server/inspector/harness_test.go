package inspector_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	token    = "sixteen-or-more-bytes"
	mainRoom = "/inspector/api/rooms/main"
)

// inspected is a server in memory, for a test in virtual time.
type inspected struct {
	t *testing.T
	*tickwire.Server
	listener *transport.MemoryListener
	log      *bytes.Buffer // read it after stop
	stop     func()
}

func vault(t *testing.T) *tickwire.Game {
	t.Helper()
	game, err := tickwire.Load("testdata/vault")
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func serve(t *testing.T, game *tickwire.Game, config tickwire.ServerConfig) *inspected {
	t.Helper()
	s := &inspected{t: t, listener: transport.NewMemoryListener(), log: &bytes.Buffer{}}
	config.Listener, config.AdminToken, config.Logger = s.listener, token, slog.New(slog.NewTextHandler(s.log, nil))
	var err error
	if s.Server, err = tickwire.NewServer(game, config); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := s.Run(ctx); err != nil {
			t.Error(err)
		}
	})
	s.stop = func() { cancel(); running.Wait() }
	t.Cleanup(s.stop)
	return s
}

func (s *inspected) dial(room, name string) (*client.Client, error) {
	url := transport.URL{Host: "localhost:1", Room: room}
	return client.Join(s.t.Context(), s.listener.Dial, url.String(), client.Config{Name: name, Logger: slog.New(slog.DiscardHandler)})
}

func (s *inspected) join(name string) *client.Client {
	s.t.Helper()
	c, err := s.dial("main", name)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(c.Close)
	return c
}

// play lets time pass, in which the clients keep up.
func (s *inspected) play(span time.Duration, clients ...*client.Client) {
	s.t.Helper()
	for end := time.Now().Add(span); time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
		synctest.Wait()
		for _, c := range clients {
			if err := c.Poll(); err != nil {
				s.t.Fatal(err)
			}
		}
	}
}

func (s *inspected) request(method, path, body string, changes ...func(*http.Request)) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(s.t.Context(), method, "http://localhost"+path, strings.NewReader(body))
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
	s.t.Helper()
	response := s.request(method, path, body)
	if err := json.Unmarshal(response.Body.Bytes(), &result); err != nil || response.Code != http.StatusOK {
		s.t.Fatalf("%s %s: %d %s (%v)", method, path, response.Code, response.Body, err)
	}
	return result
}

// get reads a route of the room "main".
func get[T any](s *inspected, path string) T {
	s.t.Helper()
	return call[T](s, http.MethodGet, mainRoom+path, "")
}

func (s *inspected) post(path, body string) {
	s.t.Helper()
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
	s.t.Helper()
	return get[page](s, "/entities?"+query).Entities
}
