package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/web/wasmbuild"
)

func newSite() *Site {
	images := gamefiles.Images{"units/a b.png": {Type: "image/png", Data: []byte("picture")}}
	connectInfo := func() (ConnectInfo, error) { return ConnectInfo{true, [][]byte{{1, 2, 3}}}, nil }
	return New(Game{Name: "<b>", Plane: "xz", TickRate: 20, Visibility: "lineOfSight"}, images, connectInfo, slog.New(slog.DiscardHandler))
}

// get takes headers as pairs of name and value.
func get(site *Site, path string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	site.ServeHTTP(response, request)
	return response
}

func TestEveryStaticFileIsServedWithItsType(t *testing.T) {
	site := newSite()
	err := fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := strings.TrimSuffix(addressOf(name), "index.html")
		want, err := static.ReadFile(name)
		if path == "/tickwire.js" {
			want = append([]byte(`import.meta.connectInfo = {"webTransport":true,"certificateHashes":["AQID"]};`+"\n"), want...)
		}
		got := get(site, path)
		if h := got.Header(); !bytes.Equal(got.Body.Bytes(), want) || h.Get("Content-Type") == "" || h.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: status %d, headers %v", path, got.Code, h)
		}
		if again := get(site, path, "If-None-Match", got.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s: with its ETag the status is %d", path, again.Code)
		}
		if bare, isFolder := strings.CutSuffix(path, "/"); isFolder && bare != "" {
			if to := get(site, bare+"?room=a").Header().Get("Location"); "/"+to != path+"?room=a" {
				t.Errorf("%s leads to %q", bare, to)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRoutesHaveTheirTypesAndPolicies(t *testing.T) {
	for path, want := range map[string]struct{ mediaType, policy, body string }{
		"/tickwire.js":            {"text/javascript; charset=utf-8", "default-src 'self'", "export"},
		"/game":                   {"application/json", "default-src 'self'", `{"name":"\u003cb\u003e","plane":"xz","tickRate":20,"visibility":"lineOfSight"}`},
		"/images/units/a%20b.png": {"image/png", "sandbox", "picture"},
		"/inspector/missing":      {"text/plain; charset=utf-8", "frame-ancestors 'none'", "not found"},
	} {
		got := get(newSite(), path)
		if h := got.Header(); h.Get("Content-Type") != want.mediaType ||
			!strings.Contains(h.Get("Content-Security-Policy"), want.policy) || !strings.Contains(got.Body.String(), want.body) {
			t.Errorf("%s: %v\n%.200s", path, h, got.Body)
		}
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, path := range []string{"/stock", "/stock/", "/dist/tickwire.js", "/site.go", "/%2e%2e/site.go", "/images/", "/images/units", "/images/..%2Fgame.lua", "/%00"} {
		if got := get(newSite(), path); got.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, got.Code)
		}
	}
}

func TestRequestsShareABuildAndAFailedOneIsRetriedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		site, builds := newSite(), 0
		site.client = newClient(func(context.Context, wasmbuild.Priority) (*wasmbuild.Client, error) {
			time.Sleep(time.Minute)
			if builds++; builds == 1 {
				return nil, errors.New("/home/secret is full")
			}
			return &wasmbuild.Client{Wasm: []byte("plain"), Gzipped: []byte("packed"), Brotli: []byte("smallest"), Support: []byte("support")}, nil
		}, slog.New(slog.NewTextHandler(&log, nil)))
		crowd := func(status, wantBuilds int) {
			var requests sync.WaitGroup
			for _, path := range []string{"/client.wasm", "/client.wasm", "/wasm_exec.js"} {
				requests.Go(func() {
					if got := get(site, path); got.Code != status || strings.Contains(got.Body.String(), "secret") {
						t.Errorf("%s: got %d %s, want %d", path, got.Code, got.Body, status)
					}
				})
			}
			if requests.Wait(); builds != wantBuilds {
				t.Errorf("%d builds, want %d", builds, wantBuilds)
			}
		}
		crowd(503, 1)
		crowd(503, 1)
		time.Sleep(retryAfter)
		crowd(200, 2)
		time.Sleep(retryAfter)
		crowd(200, 2)
		if !strings.Contains(log.String(), "/home/secret is full") {
			t.Errorf("the log lacks the cause:\n%s", &log)
		}
		for offer, want := range map[string]string{"": " plain", "gzip, BR": "br smallest", "br;q=0, gzip": "gzip packed", "gzip; q=0.5": "gzip packed", "gzip;q=0": " plain"} {
			got := get(site, "/client.wasm", "Accept-Encoding", offer)
			if h := got.Header(); h.Get("Content-Encoding")+" "+got.Body.String() != want || h.Get("Content-Type") != "application/wasm" {
				t.Errorf("%q: got %v %s", offer, h, got.Body)
			}
		}
	})
}

func TestAPrebuiltClientIsKeptByItsHash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := newSite()
		var builds []wasmbuild.Priority
		site.client.obtain = func(_ context.Context, priority wasmbuild.Priority) (*wasmbuild.Client, error) {
			time.Sleep(time.Minute)
			builds = append(builds, priority)
			return &wasmbuild.Client{Wasm: []byte("wasm")}, nil
		}
		link := func() string { return regexp.MustCompile(`client\.wasm[^"]*`).FindString(get(site, "/").Body.String()) }
		site.Prebuild()
		early := link()
		if got := get(site, "/"+early); got.Body.String() != "wasm" || !slices.Equal(builds, []wasmbuild.Priority{wasmbuild.Background}) {
			t.Errorf("got %q from the builds %v", got.Body, builds)
		}
		for address, want := range map[string]string{early: "no-cache", link(): "immutable", "client.wasm?v=older": "no-cache"} {
			if got := get(site, "/"+address); !strings.Contains(got.Header().Get("Cache-Control"), want) || got.Body.String() != "wasm" {
				t.Errorf("%s: got %v %q, want %s", address, got.Header(), got.Body, want)
			}
		}
		if link() == early {
			t.Errorf("the page still links to %q", early)
		}
	})
}

func TestTheESModuleIsSmall(t *testing.T) {
	const target = 25_000
	got := get(newSite(), "/tickwire.js", "Accept-Encoding", "gzip")
	if size := got.Body.Len(); size > target || !slices.Contains(got.Header()["Vary"], "Accept-Encoding") {
		t.Errorf("it has %d bytes, and may have %d; its headers are %v", size, target, got.Header())
	}
	if unpacked := testkit.Must(io.ReadAll(testkit.Must(gzip.NewReader(got.Body)))); !bytes.Equal(unpacked, get(newSite(), "/tickwire.js").Body.Bytes()) {
		t.Error("it unpacks to another script")
	}
}

func TestCloseEndsABuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site, started := newSite(), time.Now()
		site.client.obtain = func(ctx context.Context, _ wasmbuild.Priority) (*wasmbuild.Client, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		time.AfterFunc(time.Second, site.Close)
		if got := get(site, "/client.wasm"); got.Code != 503 || time.Since(started) != time.Second {
			t.Errorf("status %d after %v", got.Code, time.Since(started))
		}
	})
}

func TestAdviceFitsTheCause(t *testing.T) {
	for cause, want := range map[error]string{
		wasmbuild.ErrNoGo: "install Go", wasmbuild.ErrNoSource: "the folder that it was built in",
		wasmbuild.ErrOtherSource: "build the server again", fs.ErrPermission: "its log",
	} {
		got := advice(fmt.Errorf("/home/secret: %w", cause))
		if !strings.Contains(got, want) || !strings.Contains(got, "cmd/release") || strings.Contains(got, "secret") {
			t.Errorf("%v: %s", cause, got)
		}
	}
}

func TestOnlyASourceWithTheSameScriptsPasses(t *testing.T) {
	if err := checkScripts(os.DirFS("../..")); err != nil {
		t.Error(err)
	}
	for name, matters := range map[string]bool{"dist/tickwire.js": true, "dist/stock/main.js": true, "inspector/main.js": false} {
		source := t.TempDir()
		web := filepath.Join(source, "internal", "web")
		if err := errors.Join(os.CopyFS(web, static), os.WriteFile(filepath.Join(web, "static", name), []byte("other"), 0o600)); err != nil {
			t.Fatal(err)
		}
		if err := checkScripts(os.DirFS(source)); (err != nil) != matters || matters && !strings.Contains(err.Error(), name) {
			t.Errorf("with another %s: got %v", name, err)
		}
	}
}

func TestTheESModuleBeginsWithTheCurrentHashes(t *testing.T) {
	hash := byte(0)
	site := New(Game{}, nil, func() (ConnectInfo, error) { return ConnectInfo{true, [][]byte{{hash}}}, nil }, slog.New(slog.DiscardHandler))
	for _, want := range []string{"AA==", "AQ=="} {
		head, _, _ := strings.Cut(get(site, "/tickwire.js").Body.String(), "\n")
		testkit.Equal(t, head, `import.meta.connectInfo = {"webTransport":true,"certificateHashes":["`+want+`"]};`)
		hash++
	}
}
