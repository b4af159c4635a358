package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

const tillGame = `
World:Component("Till", { gold = "int" })
World:OnStart(function() World:Spawn({ Till = {} }) end)
Commands:Define("grant", { params = { gold = { type = "int", min = 1, default = 1 } }, run = function(params)
  World:First("Till").Till.gold = World:First("Till").Till.gold + params.gold
end })
Commands:Define("count", { run = function() return false, "the till has " .. World:First("Till").Till.gold end })
Commands:Define("fail", { run = function() error("the till is stuck") end })
Commands:Define("close", { run = function() Room:Close() end })`

func serveTill(t *testing.T, data string) operated {
	return operated{testgame.Serve(t, testgame.Lua(t, tillGame), tickwire.ServerConfig{AdminToken: adminToken, Data: data})}
}

func (o operated) post(path, body string, changes ...func(*http.Request)) *httptest.ResponseRecorder {
	asPost := func(r *http.Request) { r.Method, r.Body = http.MethodPost, io.NopCloser(strings.NewReader(body)) }
	return o.get(path, append([]func(*http.Request){asPost, asAdmin}, changes...)...)
}

func (o operated) wantAnswer(path, body string, code int, text string) {
	o.T.Helper()
	if got := o.post(path, body); got.Code != code || !strings.Contains(got.Body.String(), text) {
		o.T.Errorf("%s with %.40q: got %d %q, want %d %q", path, body, got.Code, got.Body, code, text)
	}
}

func TestTheRouteForCommandsAnswersWithTheOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const main = "/rooms/main/commands/"
		o := serveTill(t, "")
		o.wantAnswer(main+"grant", `{"gold": 5}`, 200, "ok")
		o.wantAnswer(main+"grant", "", 200, "ok")
		o.wantAnswer(main+"grnt", "", 400, `"grant"`)
		o.wantAnswer(main+"grant", `{"gold": 0}`, 400, "gold")
		o.wantAnswer(main+"grant", `{"glod": 5}`, 400, "glod")
		o.wantAnswer(main+"grant", `{"gold": 1e999}`, 400, "JSON object")
		o.wantAnswer(main+"grant", `{} {}`, 400, "JSON object")
		o.wantAnswer(main+"grant", `[5]`, 400, "JSON object")
		o.wantAnswer(main+"grant", strings.Repeat(" ", 64<<10+1), 413, "65536 bytes")
		o.wantAnswer(main+"fail", "", 500, "the till is stuck")
		o.wantAnswer("/rooms/attic/commands/grant", "", 404, "attic")
		testkit.Equal(t, o.post(main+"grant", "", authorization("")).Code, 401)
		testkit.Equal(t, o.post(main+"grant", "", func(r *http.Request) { r.SetBasicAuth("", adminToken) }).Code, 401)
		testkit.Equal(t, o.post(main+"grant", "", func(r *http.Request) { r.Header.Set("Origin", "https://other.example") }).Code, 403)
		o.wantAnswer(main+"count", "", 422, "the till has 6")

		o.wantAnswer("/inspector/api/rooms/main/pause", "", 200, "")
		o.wantAnswer(main+"grant", "", 504, "is queued")
		o.wantAnswer("/inspector/api/rooms/main/resume", "", 200, "")
		o.wantAnswer(main+"count", "", 422, "the till has 7")
	})
}

func TestACommandThatTheRouteHasConfirmedOutlastsACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const attic = "/rooms/attic/commands/"
		data, afterCrash := t.TempDir(), filepath.Join(t.TempDir(), "data")
		o := serveTill(t, data)
		o.Join("attic", client.Config{}).Close()
		time.Sleep(time.Minute)
		testkit.Equal(t, len(o.Rooms()), 1) // The attic sleeps.
		o.wantAnswer(attic+"grant", `{"gold": 5}`, 200, "ok")
		synctest.Wait()
		testkit.NoError(t, os.CopyFS(afterCrash, os.DirFS(data)))

		o = serveTill(t, afterCrash)
		o.wantAnswer(attic+"count", "", 422, "the till has 5")
		o.wantAnswer(attic+"close", "", 200, "ok")
		o.wantAnswer(attic+"count", "", 404, "attic")
	})
}
