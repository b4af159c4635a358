//go:build unix

package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

const secret = "a-secret-of-thirty-two-bytes-or-more"

func saved(t *testing.T, name, content string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tokenFor(subject, key string) string {
	return testkit.Must(jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": subject}).SignedString([]byte(key)))
}

func TestServeSignsInWithAKeyFile(t *testing.T) {
	t.Setenv(jwtKeyVariable, "the file comes before this other secret")
	game := saved(t, "game.lua", `Players:OnJoin(function(p) print("welcome [" .. p.Player.identity .. "]") end)`)
	server, url := startServer(t, filepath.Dir(game), "--jwt-key", saved(t, "key", secret+"\n"))
	first := start(t, "client", url, "--token", tokenFor("u1", secret))
	server.await(server.stderr, "welcome [u1]")
	first.await(first.stderr, "joined")
	start(t, "client", url, "--ticks", "0", "--token", tokenFor("u1", secret)).finish(0, "joined")
	first.finish(1, "signed in somewhere else")
	start(t, "client", url, "--token", tokenFor("u1", os.Getenv(jwtKeyVariable))).finish(1, "not signed with this server's key")
	start(t, "client", url, "--ticks", "0").finish(0, "joined")
	server.await(server.stderr, "welcome []")
}

func TestServeTakesItsKeyFromTheEnvironment(t *testing.T) {
	start(t, "serve", "--listen", "127.0.0.1:0", "--no-guests").finish(2, "need --jwt-key")
	t.Setenv(jwtKeyVariable, "")
	start(t, "serve", "--listen", "127.0.0.1:0").finish(1, jwtKeyVariable)
	t.Setenv(jwtKeyVariable, secret)
	_, url := startServer(t, "--no-guests")
	start(t, "client", url).finish(1, "takes no guests")
	start(t, "client", url, "--ticks", "0", "--token", tokenFor("u1", secret)).finish(0, "joined")
}

func wantPage(t *testing.T, web *http.Client, url string, status int, text string) {
	t.Helper()
	response := testkit.Must(web.Do(testkit.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))))
	defer response.Body.Close()
	if body := string(testkit.Must(io.ReadAll(response.Body))); response.StatusCode != status || !strings.Contains(body, text) {
		t.Errorf("%s: got %d, want %d and %q\n%s", url, response.StatusCode, status, text, body)
	}
}

func TestTheLoggedAdminTokenOpensTheRoutes(t *testing.T) {
	t.Setenv(adminTokenVariable, "")
	server, _ := startServer(t, "--log-json")
	var logged struct{ Routes, AdminToken string }
	if err := json.Unmarshal([]byte(server.await(server.stderr, "serving")), &logged); err != nil {
		t.Fatal(err)
	}
	wantPage(t, http.DefaultClient, logged.Routes+"/healthz", 200, "ok")
	wantPage(t, http.DefaultClient, logged.Routes+"/metrics", 401, "admin token")
	wantPage(t, http.DefaultClient, strings.Replace(logged.Routes, "//", "//admin:"+logged.AdminToken+"@", 1)+"/metrics", 200, "tickwire_clients 0")
}

func TestPprofReadsProfilesWithTheOperatorsToken(t *testing.T) {
	t.Setenv(adminTokenVariable, "short")
	start(t, "serve", "--listen", "127.0.0.1:0").finish(1, "at least 16 bytes")
	t.Setenv(adminTokenVariable, secret)
	server, url := startServer(t)
	if line := server.await(server.stderr, "serving"); strings.Contains(line, secret) {
		t.Errorf("the operator's token is logged: %s", line)
	}
	if testing.Short() {
		t.Skip("go tool pprof may have to be built")
	}
	t.Setenv("PPROF_TMPDIR", t.TempDir())
	for profile, want := range map[string]string{"goroutine": "tickUntilStop", "profile?seconds=1": "Type: cpu"} {
		source := "http://admin:" + secret + "@" + testkit.Must(transport.ParseURL(url)).Host + "/debug/pprof/" + profile
		if out, err := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-top", source).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v\n%s", profile, err, out)
		}
	}
}

func TestBadFlagValuesAreWrongUsage(t *testing.T) {
	const url = "tickwire://127.0.0.1:1/main" // never dialed
	for line, want := range map[string]string{
		"client " + url + " --options 5":    "--options must be an object",
		"client " + url + " --options null": "--options must be an object",
		"client " + url + " --ticks 1.5":    `--ticks must be a whole number, not "1.5"`,
		"bots " + url + " --duration 5":     "such as 30s",
		"bots " + url + " --rate fast":      "--rate must be a number",
		"bots " + url + " --json=maybe":     "true or false",
		"bots " + url + " --count 0":        "--count must be from 1",
		"sim . --seed -1":                   "--seed must be a whole number from 0",
		"serve --seed -1":                   "--seed must be a whole number from 0",
		"serve --log-level loud":            "debug, info, warn or error",
		"serve --max-connections 0":         "at least 1",
	} {
		if status, _, stderr := runLine(t.Context(), nil, line); status != statusUsage || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", line, status, stderr)
		}
	}
}
