package ecs

import (
	"errors"
	"fmt"
)

// ErrTooLarge is the cause when a world or a queue has no room for more bytes.
var ErrTooLarge = errors.New("out of room")

const (
	// A measurement reports its cost in steps. Until the next measurement, a Quota admits bytesPerStep bytes for
	// each of those steps. That keeps measuring a small share of the work, even when the data is close to the
	// limit.
	bytesPerStep = 64
	// A full Quota refuses some requests without measuring again: one request for every stepsPerRefusal steps
	// that its last measurement took.
	stepsPerRefusal = 256
)

// Quota limits some data to a number of bytes. Callers report only growth. When the reported
// growth reaches the limit, the quota measures the data's real size, so freeing data needs no
// bookkeeping. The data may pass the limit by a sixteenth before the quota notices.
type Quota struct {
	Limit int64
	// Measure returns the bytes in use, and the number of steps that counting them took.
	Measure func() (bytes, steps int64)
	// What and Setting name the data and its limit in the error.
	What, Setting string

	left         int64 // what may be taken before the next measurement
	granted      int64 // the value of left right after the last measurement
	refusalsLeft int64 // how many more requests are refused without measuring
}

// Take reserves more bytes, or returns ErrTooLarge. It never refuses zero or negative bytes.
func (q *Quota) Take(bytes int64) error {
	if bytes <= 0 || q.takeQuickly(bytes) {
		return nil
	}
	if q.refusalsLeft > 0 {
		q.refusalsLeft--
		return q.Refusal()
	}
	taken := q.granted - q.left
	used, steps := q.Measure()
	room := q.Limit - used
	if bytes > room {
		// A full quota measures less often the costlier measuring is. Bytes taken since the last
		// measurement offset that cost.
		q.left, q.refusalsLeft = max(room, 0), (steps-taken/bytesPerStep)/stepsPerRefusal
		q.granted = q.left
		return q.Refusal()
	}
	q.left = max(room-bytes, min(steps*bytesPerStep, q.Limit/16))
	q.granted = q.left
	return nil
}

// takeQuickly is the part of Take that is inlined. It fails if a measurement is due.
func (q *Quota) takeQuickly(bytes int64) bool {
	if bytes > q.left {
		return false
	}
	q.left -= bytes
	return true
}

// Force reserves bytes that cannot be refused, even if they exceed the limit.
func (q *Quota) Force(bytes int64) { q.left -= bytes }

// Overdrawn reports whether Force has taken the data past the limit and the data is still too
// large.
func (q *Quota) Overdrawn() bool {
	if q.left >= 0 {
		return false
	}
	if q.Take(1) == nil {
		return false
	}
	q.left = -1 // so that the next call asks again
	return true
}

// Refusal returns the error with which Take refuses. Unlike the other methods, it is safe on any goroutine.
func (q *Quota) Refusal() error {
	return fmt.Errorf("%w: %s may take at most %.4g MiB (%s)", ErrTooLarge, q.What, float64(q.Limit)/(1<<20), q.Setting)
}

// Reconsider makes a quota that is full measure again before it next refuses. Call it
// when much may have been freed.
func (q *Quota) Reconsider() { q.refusalsLeft = 0 }
