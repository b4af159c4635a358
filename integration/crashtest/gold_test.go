package crashtest

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/integration/internal/gold"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// auditEvery leaves most crashes to meet what the crash before has left unfinished, which an audit would settle.
const auditEvery = 5

func TestACrashNeverMakesOrLosesGold(t *testing.T) {
	random, data, economy := rand.New(rand.NewPCG(*seed, 0)), t.TempDir(), gold.New(t, *seed)
	wait := func(limit time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(limit)))) }
	launch := func() *goldServer { return startGold(t, "--data", data, economy.ServiceFlag()) }
	server := launch()
	economy.SetServers(server.awaitURL())
	for round := 1; round <= *rounds; round++ {
		economy.Play()
		if round%3 != 0 { // The other kills may come while the server still recovers.
			economy.AwaitMoves(3)
		}
		wait(600 * time.Millisecond)
		server.kill()
		if round%4 == 0 { // an extra kill, while the server starts
			server = launch()
			wait(longestStart)
			server.kill()
		}
		server = launch()
		economy.SetServers(server.awaitURL())
		if round%auditEvery == 0 || round == *rounds {
			economy.Audit()
		}
	}
	server.kill()
	economy.Report()
}

// A goldServer is one life of "tickwire serve" with the game of package gold.
type goldServer struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr testkit.Log
}

func startGold(t *testing.T, flags ...string) *goldServer {
	s := &goldServer{t: t}
	args := append([]string{"serve", gold.Game, "--listen", "127.0.0.1:0", "--log-level", "error"}, flags...)
	s.command = exec.CommandContext(t.Context(), testkit.Must(os.Executable()), args...)
	s.command.Env, s.command.Stdout, s.command.Stderr = append(os.Environ(), programVariable+"=1"), &s.stdout, &s.stderr
	testkit.Must(s.command.StdinPipe()) // open for as long as this process lives
	testkit.NoError(t, s.command.Start())
	t.Cleanup(func() {
		if _ = s.command.Wait(); s.stderr.String() != "" { // Wait says "killed".
			t.Errorf("a server has reported:\n%s", &s.stderr)
		}
	})
	return s
}

func (s *goldServer) awaitURL() transport.URL {
	testkit.Await(s.t, "the server listens", func() bool { return s.stdout.Has("\n") || s.stderr.Has("\n") })
	line, _, _ := strings.Cut(s.stdout.String(), "\n")
	url, err := transport.ParseURL(line)
	testkit.NoError(s.t, err)
	return url
}

// kill is kill -9.
func (s *goldServer) kill() {
	testkit.NoError(s.t, s.command.Process.Kill())
	_ = s.command.Wait() // It says "killed".
}
