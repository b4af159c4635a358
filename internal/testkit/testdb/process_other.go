//go:build !unix

package testdb

import (
	"os"
	"os/exec"
)

func dropRoot(*exec.Cmd) error { return nil }

func quit(server *os.Process) error { return server.Kill() }
