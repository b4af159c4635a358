//go:build !(amd64 || arm64) || purego

package parallel

import (
	"runtime"
	"sync"
)

// traceHeads pools the buffers for the start of a stack trace, so that Self does not allocate.
var traceHeads = sync.Pool{New: func() any { return new([32]byte) }}

// Self returns the calling goroutine's number, which it reads from the start of a stack trace.
func Self() (self Goroutine) {
	head := traceHeads.Get().(*[32]byte)
	defer traceHeads.Put(head)
	for _, c := range head[len("goroutine "):runtime.Stack(head[:], false)] {
		if c < '0' || c > '9' {
			break
		}
		self = self*10 + Goroutine(c-'0')
	}
	return self
}
