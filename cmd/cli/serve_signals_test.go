//go:build unix

package cli

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func overwrite(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSIGHUPRereadsTheSignInKeyAndKeepsTheOldOneIfTheNewIsBad(t *testing.T) {
	const renewed = secret + "-renewed"
	keyFile := saved(t, "key", secret)
	server, url := startServer(t, "--jwt-key", keyFile)
	server.await(server.stderr, "algorithms=HS256,HS384,HS512")
	signIn := func(key string) *process {
		return start(t, "client", url, "--ticks", "0", "--token", tokenFor("u1", key))
	}

	overwrite(t, keyFile, "https://login.example.com/.well-known/jwks.json")
	if line := server.signal(syscall.SIGHUP).await(server.stderr, "the old one stays"); !strings.Contains(line, "a URL") {
		t.Errorf("the log does not name the cause: %s", line)
	}
	signIn(secret).finish(0, "joined")

	overwrite(t, keyFile, renewed)
	server.signal(syscall.SIGHUP).await(server.stderr, "algorithms=")
	signIn(renewed).finish(0, "joined")
	signIn(secret).finish(1, "not signed with this server's key")
}

func TestSIGHUPRereadsTheCertificateAndKeepsTheOldOneIfTheNewIsBad(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS ignores SSL_CERT_FILE")
	}
	certFile, keyFile := saved(t, "cert.pem", ""), saved(t, "key.pem", "")
	writeCertificate(t, certFile, keyFile, 1)
	t.Setenv("SSL_CERT_FILE", saved(t, "first.pem", string(testkit.Must(os.ReadFile(certFile)))))
	server, url := startServer(t, "--cert", certFile, "--key", keyFile)

	writeCertificate(t, certFile, saved(t, "elsewhere.pem", ""), 2) // as in a renewal that is half done
	server.signal(syscall.SIGHUP).await(server.stderr, "the old one stays")
	stays := start(t, "client", url)
	stays.await(stays.stderr, "joined")

	writeCertificate(t, certFile, keyFile, 2, "game.test")
	server.signal(syscall.SIGHUP).await(server.stderr, "the certificate has been read again")
	start(t, "client", url, "--ticks", "0").finish(1, "not trusted")
	t.Setenv("SSL_CERT_FILE", certFile)
	start(t, "client", url, "--ticks", "0").finish(0, "joined")

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(testkit.Must(os.ReadFile(certFile)))
	request := testkit.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+testkit.Must(transport.ParseURL(url)).Host+"/rooms", nil))
	request.Host = "game.test"
	response := testkit.Must((&http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}).RoundTrip(request))
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Errorf("the new certificate's name gets status %d", response.StatusCode)
	}
	server.signal(syscall.SIGTERM).finish(0, "stopped")
	stays.finish(0, "the server is shutting down")
}

func TestAServerOutlivesItsTerminalAndItsLogAndSavesAtTheEnd(t *testing.T) {
	game := filepath.Dir(saved(t, "game.lua", `Players:OnJoin(function() World:Spawn({ NetComponent = {}, Health = { max = 77 } }) print("hello") end)`))
	data := t.TempDir()
	server, url := startServer(t, game, "--data", data)
	if err := server.stderrPipe.Close(); err != nil {
		t.Fatal(err)
	}
	server.signal(syscall.SIGHUP)
	start(t, "client", url, "--ticks", "0").finish(0, "joined")
	if err := server.signal(syscall.SIGTERM).command.Wait(); err != nil {
		t.Fatal(err)
	}

	_, url = startServer(t, game, "--data", data)
	if world := start(t, "client", url, "--ticks", "0", "--dump").finish(0, ""); strings.Count(string(world), `"Health"`) != 2 {
		t.Errorf("want one object from each of the two joins, got %s", world)
	}
}
