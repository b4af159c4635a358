package browsertest

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// OpenSources opens a page that can import any script by its path in the repository, such as
// "/js/src/playback.js". A game server has only the bundles.
func OpenSources(t testing.TB) *Page {
	t.Helper()
	server := httptest.NewServer(http.FileServer(http.Dir("../..")))
	t.Cleanup(server.Close)
	return Open(t, server.URL+"/internal/web/static/icon.svg")
}
