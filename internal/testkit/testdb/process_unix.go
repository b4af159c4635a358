//go:build unix

package testdb

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// dropRoot has a command run as the user nobody, and gives that user the command's folder, if this process runs as
// root. PostgreSQL refuses to run as root.
func dropRoot(command *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid) // Both are numbers on Unix.
	gid, _ := strconv.Atoi(nobody.Gid)
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	return os.Chown(command.Dir, uid, gid)
}

// quit asks for PostgreSQL's immediate shutdown.
func quit(server *os.Process) error { return server.Signal(syscall.SIGQUIT) }
