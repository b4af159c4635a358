package browsertest

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// AdminToken is the admin token that Serve gives a server whose config has none.
const AdminToken = "the-browser-tests-admin-token"

// compiled makes Serve build the wasm client once before any page opens. With a cold build cache, the build could
// take longer than a page's timeout.
var compiled sync.Once

// Serve runs a game until the test ends. Unless the config says otherwise, it listens on
// a free loopback port and logs to the test.
func Serve(t testing.TB, game *tickwire.Game, config tickwire.ServerConfig) *testgame.Server {
	t.Helper()
	chromium(t) // This skips the test if Chromium is missing.
	config.Listen = cmp.Or(config.Listen, "127.0.0.1:0")
	config.AdminToken = cmp.Or(config.AdminToken, AdminToken)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.NewTextHandler(t.Output(), nil)))
	server := testgame.Serve(t, game, config)
	compiled.Do(func() {
		server.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://127.0.0.1/wasm_exec.js", nil))
	})
	return server
}
