package benchmarks

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

const (
	cLuaProgram = "lua5.4"
	// checksumTolerance is the relative error of a sum of floats, which C Lua holds as doubles.
	checksumTolerance = 1e-7
)

// withCLua returns a trial in which C Lua, if it is installed, runs as many ticks as ours does, in turns of one round.
// It runs the scripts on lua/peer/engine.lua. In the end their command "check" must print what checksum returns.
func withCLua(ours *Trial, scripts []string, checksum func() (float64, error)) *Trial {
	program, err := exec.LookPath(cLuaProgram)
	if err != nil {
		return ours
	}
	peer, steps := newCLua(program, scripts), 0
	return &Trial{
		Prepare: func() error {
			if steps%ticksPerRound == 0 {
				if err := peer.tickUntil(steps); err != nil {
					return err
				}
			}
			steps++
			return ours.prepare()
		},
		Step: ours.Step,
		Check: func() error {
			if err := ours.Check(); err != nil {
				return err
			}
			want, err := checksum()
			if err != nil {
				return err
			}
			return peer.check(steps, want)
		},
		Report: func(r *Result) {
			ours.report(r)
			r.Peer = &Peer{Name: "C Lua 5.4", NsPerEntity: median(peer.seconds) * 1e9 / float64(r.Entities)}
		},
		stop: func() {
			peer.stop()
			ours.release()
		},
	}
}

// cLua is a process of C Lua that runs a game. It starts with the first request, and ends when its input does.
type cLua struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   bytes.Buffer
	seconds  []float64 // of each tick so far
}

func newCLua(program string, scripts []string) *cLua {
	c := &cLua{command: exec.Command(program, "-E")}
	for _, script := range slices.Concat([]string{luaFile("peer/engine")}, scripts, []string{"Serve()"}) {
		c.command.Args = append(c.command.Args, "-e\n"+script) // As an argument of its own, a comment would be an option.
	}
	c.command.Stderr = &c.stderr
	return c
}

func (c *cLua) start() (err error) {
	if c.requests, err = c.command.StdinPipe(); err != nil {
		return err
	}
	output, err := c.command.StdoutPipe()
	if err != nil {
		return err
	}
	c.answers = bufio.NewReader(output)
	return c.command.Start()
}

func (c *cLua) stop() {
	if c.command.Process != nil {
		_ = c.requests.Close()
		_ = c.command.Wait() // If the process has failed, ask has said so.
	}
}

// ask sends a line, and returns the number that answers it.
func (c *cLua) ask(request string) (float64, error) {
	if c.command.Process == nil {
		if err := c.start(); err != nil {
			return 0, err
		}
	}
	_, _ = fmt.Fprintln(c.requests, request) // If this fails, so does reading the answer.
	answer, err := c.answers.ReadString('\n')
	if err != nil {
		c.stop()
		return 0, fmt.Errorf("%s: %w: %.200s", cLuaProgram, err, &c.stderr)
	}
	return strconv.ParseFloat(strings.TrimSpace(answer), 64)
}

func (c *cLua) tickUntil(ticks int) error {
	for len(c.seconds) < ticks {
		took, err := c.ask("tick")
		if err != nil {
			return err
		}
		c.seconds = append(c.seconds, took)
	}
	return nil
}

// check compares the checksum after a number of ticks with ours.
func (c *cLua) check(ticks int, ours float64) error {
	if err := c.tickUntil(ticks); err != nil {
		return err
	}
	theirs, err := c.ask("check")
	if err != nil || math.Abs(ours-theirs) <= checksumTolerance*math.Abs(theirs) {
		return err
	}
	return fmt.Errorf("the checksum is %v, and that of %s is %v", ours, cLuaProgram, theirs)
}
