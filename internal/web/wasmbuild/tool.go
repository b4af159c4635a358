package wasmbuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// ErrNoGo is the cause when the Go toolchain is missing.
var ErrNoGo = errors.New("the go command is not on the PATH")

// wasmEnvironment selects the wasm target. It also overrides the user's flags and workspace,
// which are meant for other builds.
var wasmEnvironment = []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off"}

// runGo runs the go command in a folder and returns its output.
func runGo(ctx context.Context, dir string, environment []string, args ...string) (string, error) {
	return runGoAt(ctx, Foreground, dir, environment, args...)
}

func runGoAt(ctx context.Context, priority Priority, dir string, environment []string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...)
	if command.Err != nil {
		return "", fmt.Errorf("%w: %w", ErrNoGo, command.Err)
	}
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = dir, &stdout, &stderr, time.Second
	command.Env = append(command.Environ(), environment...)
	start := (*exec.Cmd).Start
	if priority == Background {
		start = startInBackground
	}
	err := start(command)
	if err == nil {
		err = command.Wait()
	}
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", args[0], errors.Join(ctx.Err(), err), strings.TrimSpace(stderr.String()+stdout.String()))
	}
	return strings.TrimSpace(stdout.String()), nil
}
