package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/bots"
)

// These constants define the target for real connections.
const (
	tickRate     = 30
	p99Seconds   = 0.016
	ticksOfSlack = 2 // a window's two ends fall anywhere within a tick
)

// An outcome is what the server measured, and what the bots saw.
type outcome struct {
	window
	bots bots.Report
}

func (w window) ticks() float64 { return w.grown["tickwire_tick_seconds_count"] }

// percentile returns the bounds, in seconds, of the histogram's bucket that holds a percentile.
func (w window) percentile(p float64) (low, high float64) {
	high = math.Inf(1)
	for name, count := range w.grown {
		bound, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimPrefix(name, `tickwire_tick_seconds_bucket{le="`), `"}`), 64)
		switch {
		case err != nil:
		case count*100 >= w.ticks()*p:
			high = min(high, bound)
		default:
			low = max(low, bound)
		}
	}
	return low, high
}

func (o outcome) print(w io.Writer) {
	fmt.Fprintf(w, "ticks      %.1f a second, for %.1f s\n", o.ticks()/o.seconds, o.seconds)
	fmt.Fprintf(w, "tick time  mean %.1f ms", 1000*o.grown["tickwire_tick_seconds_sum"]/o.ticks())
	for _, p := range []float64{50, 99} {
		low, high := o.percentile(p)
		fmt.Fprintf(w, ", p%g %g to %g ms", p, 1000*low, 1000*high)
	}
	fmt.Fprintf(w, "\nclients    %d of %d joined, %d dropped, %d reconnects, %.0f skips ahead, %d wrong replicas\n",
		o.bots.Joined, o.bots.Bots, o.dropped(), o.bots.Reconnects, o.grown["tickwire_skips_total"], o.bots.Mismatches)
	fmt.Fprintf(w, "traffic    %.0f B a client and tick, %d commands, %d refused\n", o.bots.BytesPerClientPerTick, o.bots.Commands, o.bots.Refused)
	cpu := o.grown["process_cpu_seconds_total"]
	fmt.Fprintf(w, "server     %.2f cores, %.0f µs a client and tick\n", cpu/o.seconds, 1e6*cpu/o.ticks()/float64(o.bots.Bots))
}

// dropped returns the number of dropped bots, as counted by the server or by the bots,
// whichever is higher.
func (o outcome) dropped() int {
	return max(o.bots.Dropped, int(o.grown["tickwire_dropped_clients_total"]))
}

// judge returns an error that lists every way in which the run missed the target.
func (o outcome) judge() error {
	var misses []error
	if o.ticks()+ticksOfSlack < tickRate*o.seconds {
		misses = append(misses, fmt.Errorf("the room ran fewer than %d ticks a second", tickRate))
	}
	if _, high := o.percentile(99); high > p99Seconds {
		misses = append(misses, fmt.Errorf("the p99 tick time is over %g ms", 1000*p99Seconds))
	}
	if o.dropped()+o.bots.Reconnects > 0 {
		misses = append(misses, errors.New("clients lost their connections"))
	}
	if o.bots.Mismatches > 0 || o.grown["tickwire_faulty_ticks_total"] > 0 {
		misses = append(misses, errors.New("a replica or a rule went wrong"))
	}
	return errors.Join(misses...)
}
