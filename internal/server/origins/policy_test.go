package origins

import (
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func policy(t *testing.T, peers func() []string, listed ...string) *Policy {
	p, err := New(listed, peers)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func ask(guard func(http.Handler) http.Handler, url, origin string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, url, nil), httptest.NewRecorder()
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
	return response
}

func TestTheServerAnswersOnlyToItsNames(t *testing.T) {
	machine, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	p := policy(t, func() []string { return []string{"node2.example:4433"} }, "https://listed.example", Any)
	p.SetCertificate(&x509.Certificate{DNSNames: []string{"*.certified.example"}})
	for host, known := range map[string]bool{
		"192.0.2.1:4433": true, "[2001:db8::1]:4433": true, "[::1]": true, "LocalHost.:80": true, machine: true,
		"listed.example:4433": true, "eu.certified.example": true, "node2.example": true,
		"other.example:4433": false, "localhost.other.example": false, "127.0.0.1.other.example": false,
		"sub.listed.example": false, "certified.example": false,
	} {
		for _, guard := range []func(http.Handler) http.Handler{p.Public, p.Private} {
			got := ask(guard, "http://"+host, "")
			if (got.Code == http.StatusOK) != known || !known && !strings.Contains(got.Body.String(), "--origin") {
				t.Errorf("%s: %d %s", host, got.Code, got.Body)
			}
		}
	}
}

func TestOwnPagesGoEverywhereAndListedOnesToPublicRoutes(t *testing.T) {
	const foreign, listed, own = "foreign", "listed", "own"
	p := policy(t, func() []string { return []string{"node2.example:4433"} }, "HTTPS://Game.Example:443/", "http://localhost:5173", "app://game")
	for _, c := range []struct{ server, origin, want string }{
		{"http://192.0.2.1:4433", "", own},
		{"http://192.0.2.1:4433", "http://192.0.2.1:4433", own},
		{"https://127.0.0.1:4433", "http://localhost:4433", own},
		{"http://localhost:4433", "http://[::1]:4433", own},
		{"http://game.example", "https://game.example", own}, // behind a proxy
		{"http://192.0.2.1:4433", "https://node2.example:4433", own},
		{"http://192.0.2.1:4433", "https://game.example", listed},
		{"http://localhost:4433", "http://127.0.0.1:5173", listed},
		{"http://localhost:4433", "app://game", listed},
		{"https://game.example", "http://game.example", foreign},
		{"http://localhost:4433", "http://localhost:4434", foreign},
		{"http://localhost:4433", "http://localhost", foreign},
		{"http://192.0.2.1:4433", "http://localhost:4433", foreign},
		{"http://192.0.2.1:4433", "http://192.0.2.2:4433", foreign},
		{"http://192.0.2.1:4433", "https://node2.example", foreign},
		{"http://192.0.2.1:4433", "https://game.example.other.example", foreign},
		{"http://localhost:4433", "null", foreign},
	} {
		public, private := ask(p.Public, c.server, c.origin), ask(p.Private, c.server, c.origin)
		if (public.Code == http.StatusOK) != (c.want != foreign) || (private.Code == http.StatusOK) != (c.want == own) {
			t.Errorf("%+v: public %d, private %d", c, public.Code, private.Code)
		}
		const allow = "Access-Control-Allow-Origin"
		if (public.Header().Get(allow) == c.origin) != (c.want != foreign) || private.Header().Get(allow) != "" {
			t.Errorf("%+v: public %v, private %v", c, public.Header(), private.Header())
		}
	}
}

func TestAnyOpensOnlyPublicRoutes(t *testing.T) {
	p := policy(t, nil, Any)
	for _, origin := range []string{"https://other.example", "null"} {
		if public, private := ask(p.Public, "http://localhost", origin).Code, ask(p.Private, "http://localhost", origin).Code; public != 200 || private != 403 {
			t.Errorf("%s: public %d, private %d", origin, public, private)
		}
	}
}

func TestPeersComeAndGo(t *testing.T) {
	var peers []string
	p := policy(t, func() []string { return peers })
	for _, want := range []int{403, 200} {
		if got := ask(p.Public, "http://localhost", "http://192.0.2.2:4433").Code; got != want {
			t.Errorf("with the peers %q: %d", peers, got)
		}
		peers = []string{"192.0.2.2:4433"}
	}
}

func TestABadOriginIsExplained(t *testing.T) {
	for origin, want := range map[string]string{
		"": "must be like", "example.com": "must be like", "localhost:5173": "must be like", "null": "must be like",
		"https://example.com/game": `write "https://example.com"`, "https://*.example.com": "pattern",
		"https://example.com:99999": "port", "https://bücher.example": "xn--",
	} {
		if _, err := New([]string{origin}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", origin, err)
		}
	}
}
