package crashtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

// patience ends any wait for a server that hangs.
const patience = time.Minute

// A process is one life of the server.
type process struct {
	t       *testing.T
	command *exec.Cmd
	errors  strings.Builder

	url       string
	listening chan struct{} // closed once url is set, or never will be
	worlds    []world
	silent    chan struct{} // closed once worlds is whole
}

func start(t *testing.T, data string) *process {
	self, err := os.Executable()
	testkit.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	p := &process{t: t, listening: make(chan struct{}), silent: make(chan struct{})}
	p.command = exec.CommandContext(ctx, self, "-serve", data, "-seed", fmt.Sprint(*seed), "-entities", fmt.Sprint(*entities))
	p.command.Stderr = &p.errors
	_, err = p.command.StdinPipe() // open for as long as this process lives
	testkit.NoError(t, err)
	stdout, err := p.command.StdoutPipe()
	testkit.NoError(t, err)
	testkit.NoError(t, p.command.Start())
	go p.read(json.NewDecoder(stdout))
	return p
}

func (p *process) read(lines *json.Decoder) {
	defer close(p.silent)
	_ = lines.Decode(&p.url) // a failure leaves it empty
	close(p.listening)
	for w := (world{}); lines.Decode(&w) == nil; {
		p.worlds = append(p.worlds, w)
	}
}

func (p *process) awaitURL() string {
	if <-p.listening; p.url == "" {
		p.kill()
		p.t.Fatal("the server did not start")
	}
	return p.url
}

// kill is kill -9. It returns the worlds of this life, from the one that it started with.
func (p *process) kill() []world {
	testkit.NoError(p.t, p.command.Process.Kill())
	<-p.silent
	_ = p.command.Wait() // it says "killed"
	if p.errors.Len() > 0 {
		p.t.Fatalf("the server reported:\n%s", &p.errors)
	}
	return p.worlds
}
