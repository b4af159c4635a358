package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/bots/summary"
)

// A figure is one measurement. Its value is NaN if there were no samples, which meets no target.
type figure struct {
	name   string
	value  float64
	unit   string
	target target
	basis  string // what was counted
}

type target struct {
	text  string
	isMet func(value float64) bool
}

var noTarget target

func atMost(limit float64) target {
	return target{fmt.Sprint("at most ", limit), func(value float64) bool { return value <= limit }}
}

func under(limit float64) target {
	return target{fmt.Sprint("under ", limit), func(value float64) bool { return value < limit }}
}

func atLeast(limit float64) target {
	return target{fmt.Sprint("at least ", limit), func(value float64) bool { return value >= limit }}
}

// share returns part as a percentage of whole.
func share(name string, part, whole int, counted string, t target) figure {
	return figure{name, 100 * float64(part) / float64(whole), "%", t, fmt.Sprintf("%d of %d %s", part, whole, counted)}
}

// percentile returns a percentile of times in milliseconds. The 100th is the longest time.
func percentile(name string, times []time.Duration, p int, counted string, t target) figure {
	f := figure{name, math.NaN(), " ms", t, fmt.Sprint(len(times), " ", counted)}
	if len(times) > 0 {
		f.value = math.Round(summary.Percentile(slices.Clone(times), p).Seconds() * 1000)
	}
	return f
}
