package testkit

import "testing"

func TestAGoroutineCountsAsLeakedUntilItEnds(t *testing.T) {
	before, end := goroutines(), make(chan struct{})
	go func() { <-end }()
	Contains(t, leakedSince(before, 0), t.Name()+".func1")
	close(end)
	Equal(t, leakedSince(before, Patience), "")
}
