package wasmbuild

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startInBackground starts a command at a low priority, which its children inherit.
func startInBackground(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS}
	return command.Start()
}
