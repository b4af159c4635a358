// Soak runs a server on the loopback address under a long, seeded mix of good and bad clients, to find the bugs
// that show only after a long time:
//
//	go run ./integration/soak -duration 10m
//
// It fails unless the live heap stays flat, no goroutine is left, no replica had a
// mismatch, and every command ran once and in order. The heap needs a run of a
// minute or more to settle.
package main
