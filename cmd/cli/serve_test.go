//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

const mages = "../../examples/mages"

// A process is the real program, which the test binary acts as.
type process struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr *bufio.Reader
	stderrPipe     io.Closer
}

// start kills the process at the test's end, or after a minute, which ends any wait for it.
func start(t *testing.T, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	command := exec.CommandContext(ctx, testkit.Must(os.Executable()), args...)
	command.Env = append(os.Environ(), programVariable+"=1")
	stderr := testkit.Must(command.StderrPipe())
	p := &process{t, command, bufio.NewReader(testkit.Must(command.StdoutPipe())), bufio.NewReader(stderr), stderr}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); _ = command.Wait() })
	return p
}

func startServer(t *testing.T, args ...string) (server *process, url string) {
	server = start(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	return server, server.await(server.stdout, "")
}

// await returns the next line that holds text.
func (p *process) await(stream *bufio.Reader, text string) string {
	p.t.Helper()
	for seen := ""; ; {
		line, err := stream.ReadString('\n')
		if seen += line; err != nil {
			p.t.Fatalf("%v ended without %q:\n%s%s", p.command.Args, text, seen, testkit.Must(io.ReadAll(p.stderr)))
		}
		if strings.Contains(line, text) {
			return strings.TrimSpace(line)
		}
	}
}

func (p *process) signal(signal os.Signal) *process {
	if err := p.command.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p
}

// finish waits for a status and a text on standard error, and returns standard output.
func (p *process) finish(status int, text string) []byte {
	p.t.Helper()
	stdout, stderr := testkit.Must(io.ReadAll(p.stdout)), testkit.Must(io.ReadAll(p.stderr))
	if err := p.command.Wait(); p.command.ProcessState.ExitCode() != status || !strings.Contains(string(stderr), text) {
		p.t.Fatalf("%v: %v, want status %d and %q\n%s", p.command.Args, err, status, text, stderr)
	}
	return stdout
}

type dumpedEntity struct {
	ID         uint64
	Asset      string
	Components map[string]map[string]any
}

func (p *process) dump() []dumpedEntity {
	p.t.Helper()
	var world struct{ Entities []dumpedEntity }
	if err := json.Unmarshal(p.finish(0, ""), &world); err != nil {
		p.t.Fatal(err)
	}
	return world.Entities
}

// magesByOwner returns the components of each mage, under its player's name.
func magesByOwner(world []dumpedEntity) map[any]map[string]map[string]any {
	names, found := map[any]any{}, map[any]map[string]map[string]any{}
	for _, e := range world {
		names[float64(e.ID)] = e.Components["Player"]["name"]
	}
	for _, e := range world {
		if e.Asset == "mage" {
			found[names[e.Components["Owner"]["player"]]] = e.Components
		}
	}
	return found
}

func TestPlayersSeeEachOtherAndOnlyTheirOwnMana(t *testing.T) {
	server, url := startServer(t, mages)
	players := map[string]*process{}
	for name, walk := range map[string]string{"east": `walk {"x": 1, "y": 0}`, "north": `walk {"x": 0, "y": 1}`} {
		// The refusal of the second command shows that the first has run.
		players[name] = start(t, "client", url, "--name", name, "--dump", "--send", walk, "--send", "marker")
		players[name].await(players[name].stderr, `"marker" was refused`)
	}
	players["late"] = start(t, "client", url, "--name", "late", "--dump", "--send", "marker")
	players["late"].await(players["late"].stderr, `"marker" was refused`)
	server.signal(syscall.SIGTERM).finish(0, "stopped") // so all three end on the same tick

	var public any
	for name, p := range players {
		var world struct{ Entities []dumpedEntity }
		if err := json.Unmarshal(p.finish(1, "shutting down"), &world); err != nil {
			t.Fatal(err)
		}
		seen := magesByOwner(world.Entities)
		if len(seen) != 3 || seen["east"]["Position"]["x"].(float64) <= 0 || seen["north"]["Position"]["y"].(float64) <= 0 {
			t.Fatalf("%s sees %v", name, seen)
		}
		for owner, mage := range seen {
			if (mage["Mana"]["current"] != nil) != (owner == name) || mage["Mana"]["regen"] != nil {
				t.Errorf("%s sees %v of %s", name, mage["Mana"], owner)
			}
			delete(mage, "Mana")
		}
		if public != nil && !reflect.DeepEqual(public, world) {
			t.Errorf("%s sees %v, and another %v", name, world, public)
		}
		public = world
	}
}

func TestClientsStatusFollowsItsCommands(t *testing.T) {
	_, url := startServer(t, mages)
	start(t, "client", url, "--ticks", "0", "--send", `walk {"x": 1, "y": 0}`).finish(0, "joined room main")
	start(t, "client", url, "--ticks", "0", "--send", `walk {"x": 9, "y": 0}`).finish(1, `"walk" was refused`)
}

func TestServeBuildsTheBrowserClientUnasked(t *testing.T) {
	t.Setenv(lazyClientVariable, "")
	t.Setenv("PATH", t.TempDir()) // Without Go, the build fails at once.
	server, _ := startServer(t)
	server.await(server.stderr, "there is no browser client")
}

func TestServeWithoutAFolderRunsSnake(t *testing.T) {
	server, url := startServer(t)
	server.await(server.stderr, "game=snake")
	start(t, "client", url, "--ticks", "2", "--send", `turn {"direction": "up"}`).finish(0, "")
}

func TestSeedFlagGivesTheSameWorld(t *testing.T) {
	dir := t.TempDir()
	script := `World:OnStart(function() World:Spawn({ NetComponent = {}, Health = { max = math.random(2e9) } }) end)`
	if err := os.WriteFile(filepath.Join(dir, "game.lua"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	world := func(seed string) []dumpedEntity {
		_, url := startServer(t, dir, "--seed", seed)
		return start(t, "client", url, "--ticks", "0", "--dump").dump()
	}
	if zero, again, one := world("0"), world("0"), world("1"); !reflect.DeepEqual(zero, again) || reflect.DeepEqual(zero, one) {
		t.Errorf("seed 0 gave %v and %v, seed 1 gave %v", zero, again, one)
	}
}

func TestSignalsEndClientAndServerInGoodOrder(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		server, url := startServer(t, mages)
		leaves, stays := start(t, "client", url), start(t, "client", url)
		leaves.await(leaves.stderr, "joined")
		stays.await(stays.stderr, "joined")
		leaves.signal(signal).finish(0, "")
		server.await(server.stderr, "a player has left")
		server.signal(signal).finish(0, "stopped")
		stays.finish(0, "the server is shutting down")
	}
}

// writeCertificate makes a self-signed certificate for 127.0.0.1 and the names, with a key that follows from the seed.
func writeCertificate(t *testing.T, certFile, keyFile string, seed byte, names ...string) {
	key := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: names}
	for file, block := range map[string]*pem.Block{
		certFile: {Type: "CERTIFICATE", Bytes: testkit.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))},
		keyFile:  {Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(key))},
	} {
		if err := os.WriteFile(file, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestServeUsesTheGivenCertificate(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS ignores SSL_CERT_FILE")
	}
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	writeCertificate(t, certFile, keyFile, 0)
	start(t, "serve", "--listen", "127.0.0.1:0", "--cert", certFile).finish(2, "go together")
	start(t, "serve", "--listen", "127.0.0.1:0", "--origin", "example.com").finish(2, `--origin: the origin "example.com"`)
	start(t, "serve", "--listen", "127.0.0.1:0", "--cert", certFile, "--key", keyFile+".gone").finish(1, "key.pem.gone")
	t.Setenv(adminTokenVariable, secret)
	_, url := startServer(t, "--cert", certFile, "--key", keyFile)
	start(t, "client", url, "--ticks", "0").finish(1, "not trusted")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(testkit.Must(os.ReadFile(certFile)))
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	host := testkit.Must(transport.ParseURL(url)).Host
	wantPage(t, web, "https://"+host+"/metrics", 401, "admin token")
	wantPage(t, web, "https://admin:"+secret+"@"+host+"/metrics", 200, "tickwire_clients")
	wantPage(t, web, "http://"+host+"/healthz", 400, "HTTPS")
	t.Setenv("SSL_CERT_FILE", certFile)
	start(t, "client", url, "--ticks", "0").finish(0, "joined")
}

func TestBadAddressesAreExplained(t *testing.T) {
	_, url := startServer(t)
	host := testkit.Must(transport.ParseURL(url)).Host
	if stdout := start(t, "serve", "--listen", host).finish(1, "address already in use"); len(stdout) > 0 {
		t.Errorf("a server that did not start printed %s", stdout)
	}
	start(t, "client", "http://"+host).finish(2, "tickwire://")
	start(t, "client", strings.Replace(url, "/main", "/at.tic", 1)).finish(2, `"at.tic"`)
}
