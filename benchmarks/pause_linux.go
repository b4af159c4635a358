package benchmarks

import (
	"syscall"
	"time"
)

// pause sleeps for less than a millisecond, which on Linux time.Sleep would round up.
func pause(d time.Duration) {
	length := syscall.NsecToTimespec(d.Nanoseconds())
	_ = syscall.Nanosleep(&length, nil) // A signal only makes the pause shorter.
}
