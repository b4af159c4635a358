//go:build !linux

package benchmarks

import "time"

func pause(d time.Duration) { time.Sleep(d) }
