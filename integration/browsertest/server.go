package browsertest

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/tickwire/tickwire"
)

// AdminToken is that of a server whose config names none.
const AdminToken = "the-browser-tests-admin-token"

// compiled fills Go's build cache before the first page, whose patience a cold build could outlast.
var compiled sync.Once

// Server is a running server. Its PageURL ends in a slash.
type Server struct {
	*tickwire.Server
	// Stop stops it before the test's end, and waits for that.
	Stop func()
}

// Load reads the game in a folder.
func Load(t testing.TB, dir string) *tickwire.Game {
	t.Helper()
	game, err := tickwire.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// Serve runs a game until the test ends. Unless the config says otherwise, it listens on
// a free loopback port and logs to the test.
func Serve(t testing.TB, game *tickwire.Game, config tickwire.ServerConfig) *Server {
	t.Helper()
	chromium(t) // or skip
	config.Listen = cmp.Or(config.Listen, "127.0.0.1:0")
	config.AdminToken = cmp.Or(config.AdminToken, AdminToken)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.NewTextHandler(t.Output(), nil)))
	server, err := tickwire.NewServer(game, config)
	if err != nil {
		t.Fatal(err)
	}
	// Not the test's context, which would end before the pages have closed.
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := server.Run(ctx); err != nil {
			t.Error(err)
		}
	})
	stop := func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	compiled.Do(func() {
		server.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://127.0.0.1/wasm_exec.js", nil))
	})
	return &Server{server, stop}
}
