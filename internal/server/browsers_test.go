package server_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	ws "github.com/coder/websocket"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testpage"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/signin"
)

// site is a server on loopback, as its pages see it.
type site struct {
	t     *testing.T
	host  string
	roots *x509.CertPool // nil without a certificate
	*testgame.Server
}

// openSite runs a server until the test ends, and then wants all its goroutines gone.
func openSite(t *testing.T, config tickwire.ServerConfig) *site {
	testkit.NoLeaks(t)
	config.Listen, config.AdminToken = cmp.Or(config.Listen, "127.0.0.1:0"), adminToken
	server := testgame.Serve(t, tickwire.New("site"), config)
	return &site{t: t, host: testkit.Must(transport.ParseURL(server.URL())).Host, Server: server}
}

// fetch leaves its connection open, as a browser does.
func (s *site) fetch(path string, changes ...func(*http.Request)) (status int, header http.Header, body []byte) {
	scheme := "http://"
	if s.roots != nil {
		scheme = "https://"
	}
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, scheme+s.host+path, nil)
	testkit.NoError(s.t, err)
	for _, change := range changes {
		change(request)
	}
	browser := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: s.roots}}, Timeout: 10 * time.Second}
	response, err := browser.Do(request)
	testkit.NoError(s.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	testkit.NoError(s.t, err)
	return response.StatusCode, response.Header, body
}

// dialers returns the two ways in which a page from origin can dial.
func (s *site) dialers(origin string) map[string]transport.Dialer {
	var info struct {
		WebTransport      bool
		CertificateHashes [][]byte
	}
	_, header, body := s.fetch("/connect")
	testkit.NoError(s.t, json.Unmarshal(body, &info))
	if !info.WebTransport || info.CertificateHashes == nil || (len(info.CertificateHashes) == 0) != (s.roots != nil) || header.Get("Cache-Control") != "no-store" {
		s.t.Fatalf("/connect gave %v %s", header, body)
	}
	page := testpage.Page{Origin: origin, Hashes: info.CertificateHashes, Roots: s.roots}
	return map[string]transport.Dialer{"WebSocket": page.WebSocket, "WebTransport": page.WebTransport}
}

func (s *site) join(dial transport.Dialer, token string) (*client.Client, error) {
	player, err := client.Join(s.t.Context(), dial, "tickwire://"+s.host, client.Config{Token: token, ReconnectFor: -1, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		s.t.Cleanup(player.Close)
	}
	return player, err
}

// play joins, sends a command that the game lacks, and waits for the server to say so.
func (s *site) play(dial transport.Dialer, token string) *client.Client {
	s.t.Helper()
	player, err := s.join(dial, token)
	testkit.NoError(s.t, err)
	var outcome error
	testkit.NoError(s.t, player.Send("dance", nil, func(err error) { outcome = err }))
	for outcome == nil {
		testkit.NoError(s.t, player.Next(s.t.Context()))
	}
	if !strings.Contains(outcome.Error(), "dance") {
		s.t.Errorf("the command's outcome is %v", outcome)
	}
	return player
}

func wantServerError(t *testing.T, err error, text string) {
	t.Helper()
	if _, is := errors.AsType[*client.ServerError](err); !is || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want the server to say %q", err, text)
	}
}

func fromOrigin(origin string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set("Origin", origin) }
}

func toHost(host string) func(*http.Request) { return func(r *http.Request) { r.Host = host } }

func signInAnyone(_ context.Context, attempt signin.Attempt) (string, error) {
	return attempt.Token, nil
}

func TestPagesPlayAndHearOfRefusalsAndOfTheEnd(t *testing.T) {
	s := openSite(t, tickwire.ServerConfig{MaxConnections: 2})
	_, port, _ := net.SplitHostPort(s.host)
	dialers := s.dialers("http://localhost:" + port)
	players := []*client.Client{s.play(dialers["WebSocket"], ""), s.play(dialers["WebTransport"], "")}
	for _, dial := range dialers {
		_, err := s.join(dial, "")
		wantServerError(t, err, "the limit is 2")
	}
	testkit.NoError(t, s.Stop())
	for _, player := range players {
		var err error
		for err == nil {
			err = player.Next(t.Context())
		}
		wantServerError(t, err, "shutting down")
	}
}

func TestOnlyListedPagesJoin(t *testing.T) {
	s := openSite(t, tickwire.ServerConfig{Origins: []string{"https://listed.example"}})
	for _, dial := range s.dialers("https://listed.example") {
		s.play(dial, "")
		_, err := s.join(dial, "token")
		wantServerError(t, err, "no sign-in")
	}
	for name, dial := range s.dialers("https://other.example") {
		if _, err := s.join(dial, ""); err == nil || !strings.Contains(err.Error(), "403") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEveryRouteChecksHostAndOrigin(t *testing.T) {
	const listed = "https://listed.example"
	s := openSite(t, tickwire.ServerConfig{Origins: []string{listed}})
	for path, public := range map[string]bool{
		"/connect": true, "/game": true, "/rooms": true, "/images/a.png": true, "/tickwire.js": true,
		"/": false, "/inspector/": false, "/inspector/api/rooms": false, "/metrics": false, "/debug/pprof/": false, "/images/../metrics": false,
	} {
		status, header, _ := s.fetch(path, asAdmin, fromOrigin(listed))
		if (status != http.StatusForbidden) != public || (header.Get("Access-Control-Allow-Origin") == listed) != public {
			t.Errorf("%s gave a listed page %d %v", path, status, header)
		}
		for _, foreign := range []func(*http.Request){fromOrigin("https://other.example"), toHost("other.example")} {
			if status, _, _ := s.fetch(path, asAdmin, foreign); status != http.StatusForbidden {
				t.Errorf("%s gave a foreign page %d", path, status)
			}
		}
	}
	if status, _, _ := s.fetch("/healthz", toHost("other.example")); status != http.StatusOK {
		t.Errorf("/healthz gave %d", status)
	}
}

func TestWithACertificatePagesUseTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1 and example.com
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testkit.NoError(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	testkit.NoError(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	s := openSite(t, tickwire.ServerConfig{CertFile: file, KeyFile: file, SignIn: signInAnyone})
	s.roots = x509.NewCertPool()
	s.roots.AddCert(lender.Certificate())
	for name, dial := range s.dialers("https://" + s.host) {
		s.play(dial, name)
	}
	if status, _, body := s.fetch("/connect", toHost("example.com")); status != http.StatusOK {
		t.Errorf("the certificate's name gave %d %s", status, body)
	}
}

func TestATokenIsNotTakenInTheClearFromAnotherComputer(t *testing.T) {
	s := openSite(t, tickwire.ServerConfig{Listener: transport.NewMemoryListener(), SignIn: signInAnyone})
	routes := s.Handler()
	fromAfar := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = "192.0.2.1:50000"
		routes.ServeHTTP(w, r)
	})
	near, far, farSecure := httptest.NewServer(routes), httptest.NewServer(fromAfar), httptest.NewTLSServer(fromAfar)
	defer near.Close()
	defer far.Close()
	defer farSecure.Close()

	s.host = near.Listener.Addr().String()
	s.play(testpage.Page{}.WebSocket, "near")
	if _, _, body := s.fetch("/connect"); string(body) != `{"webTransport":false,"certificateHashes":[]}`+"\n" {
		t.Errorf("/connect gave %s", body)
	}

	s.host = far.Listener.Addr().String()
	s.play(testpage.Page{}.WebSocket, "")
	_, err := s.join(testpage.Page{}.WebSocket, "far")
	wantServerError(t, err, "unencrypted")

	roots := x509.NewCertPool()
	roots.AddCert(farSecure.Certificate())
	s.host = farSecure.Listener.Addr().String()
	s.play(testpage.Page{Roots: roots}.WebSocket, "far")
}

func TestPlainTextBeyondLoopbackIsWarnedOf(t *testing.T) {
	for listen, want := range map[string]bool{"127.0.0.1:0": false, "0.0.0.0:0": true} {
		var log bytes.Buffer
		testkit.NoError(t, openSite(t, tickwire.ServerConfig{Listen: listen, Logger: slog.New(slog.NewTextHandler(&log, nil))}).Stop())
		if strings.Contains(log.String(), "unencrypted") != want {
			t.Errorf("on %s the log is %s", listen, &log)
		}
	}
}

func TestNeitherWebSocketsNorIdleConnectionsUseUpTheRoutes(t *testing.T) {
	const moreThanTheRoutesHold = 260
	s := openSite(t, tickwire.ServerConfig{HandshakeTimeout: time.Minute})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	for range moreThanTheRoutesHold {
		conn, err := testpage.Page{}.WebSocket(ctx, transport.URL{Host: s.host})
		testkit.NoError(t, err)
		defer conn.Abort()
		if status, _, _ := s.fetch("/healthz"); status != http.StatusOK {
			t.Fatalf("/healthz gave %d", status)
		}
	}
	s.play(testpage.Page{}.WebSocket, "")
}

func TestAWebSocketOutlivesTheRoutesTimeouts(t *testing.T) {
	s := openSite(t, tickwire.ServerConfig{Listener: transport.NewMemoryListener()})
	const timeout = 200 * time.Millisecond
	web := httptest.NewUnstartedServer(s.Handler())
	web.Config.ReadTimeout, web.Config.WriteTimeout = timeout, timeout
	web.Start()
	defer web.Close()
	s.host = web.Listener.Addr().String()
	player := s.play(testpage.Page{}.WebSocket, "")
	for end := time.Now().Add(2 * timeout); time.Now().Before(end); {
		testkit.NoError(t, player.Next(t.Context()))
	}
}

func TestAWebSocketIsUncompressedAndBinary(t *testing.T) {
	s := openSite(t, tickwire.ServerConfig{HandshakeTimeout: time.Hour})
	//nolint:bodyclose // the library closes it
	conn, response, err := ws.Dial(t.Context(), "ws://"+s.host+"/play", &ws.DialOptions{CompressionMode: ws.CompressionContextTakeover})
	testkit.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	if extensions := response.Header.Get("Sec-WebSocket-Extensions"); extensions != "" {
		t.Errorf("the server took up %s", extensions)
	}
	testkit.NoError(t, conn.Write(t.Context(), ws.MessageText, []byte("hello")))
	if _, _, err := conn.Read(t.Context()); ws.CloseStatus(err) != ws.StatusUnsupportedData {
		t.Errorf("the answer to text is %v", err)
	}
}
