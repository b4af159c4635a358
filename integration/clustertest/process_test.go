//go:build unix

package clustertest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

// A process is a node or a NATS server.
type process struct {
	command        *exec.Cmd
	stdout, stderr testkit.Log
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
