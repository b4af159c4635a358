package saves

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"
	_ "unsafe" // for go:linkname
)

// syncFile is File.Sync, except that other goroutines get the core while the disk works.
//
// Go takes a core back from an ordinary system call only after a while, which on a busy server grows to 10 ms. Most
// syncs are shorter, so the saves of a few hundred rooms would keep every core from ticking.
func syncFile(file *os.File) error {
	defer runtime.KeepAlive(file)
	for {
		switch errno := fsyncOffCore(file.Fd()); errno {
		case 0:
			return nil
		case syscall.EINTR:
		default:
			return &fs.PathError{Op: "sync", Path: file.Name(), Err: errno}
		}
	}
}

// fsyncOffCore must not grow its stack or call the race detector, since the runtime counts it as in a system call.
//
//go:nosplit
//go:norace
func fsyncOffCore(fd uintptr) syscall.Errno {
	entersyscallblock()
	_, _, errno := syscall.RawSyscall(syscall.SYS_FSYNC, fd, 0, 0)
	exitsyscall()
	return errno
}

// The runtime keeps these two for packages outside it; see go.dev/issue/67401.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
