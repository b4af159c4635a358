//go:build (amd64 || arm64) && !purego

package parallel

// Self returns the calling goroutine.
func Self() Goroutine
