package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/benchmarks"
)

// A side is one program's run of a workload.
type side interface {
	// run takes some ticks, and returns the time of each.
	run(ticks int) ([]time.Duration, error)
	// finish checks that the clients hold the server's state.
	finish() (tally, error)
}

// A tally holds the averages per tick of one side.
type tally struct {
	Bytes   float64 `json:"bytes"`
	Changed float64 `json:"changed"` // the entities that the bytes are for, summed over clients
}

type tickwireSide struct {
	trial    *benchmarks.Trial
	entities int
}

func (s tickwireSide) run(ticks int) ([]time.Duration, error) {
	took := make([]time.Duration, ticks)
	for i := range took {
		if err := s.trial.Prepare(); err != nil {
			return nil, err
		}
		start := time.Now()
		if err := s.trial.Step(); err != nil {
			return nil, err
		}
		took[i] = time.Since(start)
	}
	return took, nil
}

func (s tickwireSide) finish() (tally, error) {
	if err := s.trial.Check(); err != nil {
		return tally{}, fmt.Errorf("wrong result: %w", err)
	}
	r := benchmarks.Result{Entities: s.entities}
	if s.trial.Report != nil {
		s.trial.Report(&r)
	}
	counted := tally{Bytes: cmp.Or(r.BytesPerTick, r.BytesPerEntity*float64(s.entities))} // A snapshot reports only bytes per entity.
	if r.BytesPerEntity > 0 {
		counted.Changed = counted.Bytes / r.BytesPerEntity
	}
	return counted, nil
}

// A nodeSide is a process that runs node/main.js. The top of that file describes the messages
// that are exchanged.
type nodeSide struct {
	process    *exec.Cmd
	requests   io.WriteCloser
	answers    *json.Decoder
	complaints bytes.Buffer
}

// nodeFlags keep Node's garbage collector and compiler on one thread, and give young objects
// four times the usual room, so that Node collects less often.
var nodeFlags = []string{"--single-threaded", "--max-semi-space-size=64", "--expose-gc"}

func (s scripts) start(ctx context.Context, workload string, entities, bits int) (*nodeSide, error) {
	n := &nodeSide{process: exec.CommandContext(ctx, "node", nodeFlags...)}
	n.process.Args = append(n.process.Args, "main.js", workload, strconv.Itoa(entities), strconv.Itoa(bits))
	n.process.Dir, n.process.Stderr = s.folder, &n.complaints
	requests, inErr := n.process.StdinPipe()
	answers, outErr := n.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	n.requests, n.answers = requests, json.NewDecoder(answers)
	return n, n.process.Start()
}

func (n *nodeSide) awaitWarmUp() error { return n.explain(n.answers.Decode(&struct{}{})) }

func (n *nodeSide) run(ticks int) (took []time.Duration, err error) {
	if _, err = fmt.Fprintln(n.requests, ticks); err == nil {
		err = n.answers.Decode(&took)
	}
	return took, n.explain(err)
}

func (n *nodeSide) finish() (counted tally, err error) {
	err = n.explain(errors.Join(n.requests.Close(), n.answers.Decode(&counted)))
	n.stop()
	return counted, err
}

// explain adds the error output of the failed process to err.
func (n *nodeSide) explain(err error) error {
	if err == nil {
		return nil
	}
	n.stop()
	return fmt.Errorf("node gave no answer: %w\n%.2000s", err, n.complaints.String())
}

// stop ends the process. It is safe to call twice, and after the process has ended by itself.
func (n *nodeSide) stop() {
	_ = n.process.Process.Kill()
	_ = n.process.Wait()
}
