//go:build !unix && !windows

package wasmbuild

import "os/exec"

func startInBackground(command *exec.Cmd) error { return command.Start() }
