package testdb

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// Password is in every URL, so that a test can look for it in logs.
const Password = "open-sesame"

// A Server is a PostgreSQL server on the loopback interface, with a folder of its own.
type Server struct {
	t         testing.TB
	bin, dir  string
	port      int
	databases int
	process   *os.Process // nil while the server is stopped
	ended     chan struct{}
}

// Start runs a server until the test ends. Without PostgreSQL it skips the test, or fails it if CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: findPrograms()}
	if s.bin == "" && os.Getenv("CI") != "" {
		t.Fatal("PostgreSQL is not installed")
	} else if s.bin == "" {
		t.Skip("PostgreSQL is not installed")
	}
	// The server may run as another user, who cannot enter t.TempDir.
	s.dir = testkit.Must(os.MkdirTemp("", "testdb"))
	t.Cleanup(func() { s.Stop(); _ = os.RemoveAll(s.dir) })
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.run("initdb", "--pgdata", s.dir, "--username", "tickwire", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync")
	listener.Close()
	s.Restart()
	return s
}

// findPrograms returns the folder of PostgreSQL's programs, which Debian leaves out of the PATH.
func findPrograms() string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	if found, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(found)
	}
	return ""
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.bin, program), args...)
	command.Dir = s.dir
	testkit.NoError(s.t, dropRoot(command))
	return command
}

func (s *Server) run(program string, args ...string) {
	s.t.Helper()
	if output, err := s.command(program, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// URL names the server's first database.
func (s *Server) URL() string { return s.urlOf("postgres") }

func (s *Server) urlOf(database string) string {
	return fmt.Sprintf("postgres://tickwire:%s@127.0.0.1:%d/%s?sslmode=disable", Password, s.port, database)
}

// NewDatabase returns the URL of another empty database.
func (s *Server) NewDatabase() string {
	s.databases++
	name := fmt.Sprint("test", s.databases)
	s.run("createdb", "--maintenance-db", s.URL(), name)
	return s.urlOf(name)
}

// Stop ends the server at once, as a crash would.
func (s *Server) Stop() {
	if s.process != nil {
		_ = quit(s.process) // It fails only if the server has ended by itself.
		<-s.ended
		s.process = nil
	}
}

// Restart starts the server again with its data and its port, and waits until it takes connections.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	var log testkit.Log
	// Commits outlast a crash of the server without fsync, since the operating system has them.
	command := s.command("postgres", "-D", s.dir, "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", "", "-F")
	command.Stderr = &log
	testkit.NoError(s.t, command.Start())
	ended := make(chan struct{})
	s.process, s.ended = command.Process, ended
	go func() { _ = command.Wait(); close(ended) }()
	testkit.Await(s.t, "PostgreSQL is ready", func() bool {
		select {
		case <-ended:
			s.t.Fatalf("PostgreSQL did not start:\n%s", &log)
		default:
		}
		return strings.Contains(log.String(), "ready to accept connections")
	})
}
