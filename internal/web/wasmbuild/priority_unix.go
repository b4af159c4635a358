//go:build unix

package wasmbuild

import (
	"os/exec"
	"syscall"
)

const niceness = 10

// startInBackground starts a command at a low priority. The command gets a process group of its own, since on
// Linux the priority of a process reaches only its first thread, and that of a group reaches them all.
func startInBackground(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Ctrl-C does not reach that group, so the compilers have to be ended with their go command.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, niceness) // The build works at any priority.
	return nil
}
