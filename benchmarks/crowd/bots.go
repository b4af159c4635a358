package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"

	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	botsFlag          = "as-bots"
	commandsPerSecond = 5 // from each bot, as in "tickwire bots"
)

// play runs the bots, in the child process. It ends when its standard input closes, so it
// cannot outlive the parent.
func play(ctx context.Context, c config, w io.Writer) error {
	var url string
	if _, err := fmt.Scanln(&url); err != nil {
		return fmt.Errorf("reading the join URL: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // an error ends the run as well
		stop()
	}()
	return json.NewEncoder(w).Encode(bots.Run(ctx, bots.Config{
		URL: url, Dial: quic.Dial, Count: c.bots, Duration: c.duration + spareTime, Rate: commandsPerSecond, Logger: slog.Default(),
	}))
}

// botProcess is the parent's handle on the child process that runs the bots.
type botProcess struct {
	playing context.Context // ends with the process
	input   io.Closer
	output  bytes.Buffer
	exit    chan error
}

func startBots(ctx context.Context, c config, url string) (*botProcess, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, self, "-"+botsFlag, "-bots", strconv.Itoa(c.bots), "-duration", c.duration.String())
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	p := &botProcess{input: input, exit: make(chan error, 1)}
	command.Stdout, command.Stderr = &p.output, os.Stderr
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting the bots: %w", err)
	}
	playing, end := context.WithCancelCause(ctx)
	p.playing = playing
	go func() {
		p.exit <- command.Wait()
		end(errors.New("the bots have stopped"))
	}()
	fmt.Fprintln(input, url) // if this fails, so does the process
	return p, nil
}

func (p *botProcess) stop() (report bots.Report, err error) {
	p.input.Close()
	if err := <-p.exit; err != nil {
		return report, fmt.Errorf("the bots' process: %w", err)
	}
	err = json.Unmarshal(p.output.Bytes(), &report)
	return report, err
}
