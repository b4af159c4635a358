//go:build unix

package clustertest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

// patience ends any wait for something that will never happen.
const patience = 2 * time.Minute

// A process is a node or a NATS server.
type process struct {
	command        *exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

func start(t testing.TB, role string, args ...string) *process {
	t.Helper()
	program, err := os.Executable()
	if role == "nats" {
		if program = *natsServer; program == "" {
			program, err = testnats.Program()
		}
	}
	testkit.NoError(t, err)
	p := &process{command: exec.Command(program, args...), ended: make(chan struct{})}
	p.command.Env = append(os.Environ(), nodeVariable+"=1", "TICKWIRE_ADMIN_TOKEN="+adminToken)
	p.command.Stdout, p.command.Stderr = &p.stdout, &p.stderr
	_, err = p.command.StdinPipe() // open for as long as this process lives
	testkit.NoError(t, err)
	testkit.NoError(t, p.command.Start())
	go func() { _ = p.command.Wait(); close(p.ended) }() // its status is in ProcessState
	return p
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended
	<-p.ended
}

// A transcript is what a process has written so far.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}

func (t *transcript) has(text string) bool { return strings.Contains(t.String(), text) }
