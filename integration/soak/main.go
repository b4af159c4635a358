package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"go.uber.org/goleak"
)

const (
	samples        = 100 // how many times a run measures the heap
	samplesPerLine = 5
)

type config struct {
	duration  time.Duration
	seed      uint64
	heapSlack uint64 // in bytes
}

func main() {
	var c config
	flag.DurationVar(&c.duration, "duration", 10*time.Minute, "how long clients keep coming")
	flag.Uint64Var(&c.seed, "seed", 1, "seeds the game and the clients' choices")
	flag.Uint64Var(&c.heapSlack, "slack", 1<<20, "how many `bytes` the live heap may grow by")
	flag.Parse()
	if c.duration < time.Second || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "soak takes only flags, and a -duration of 1s or more")
		os.Exit(2)
	}
	if err := soak(c, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
	fmt.Println("passed")
}

func soak(c config, progress io.Writer) error {
	earlier := goleak.IgnoreCurrent()
	s, err := startServer(c.seed)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	crowd := startCrowd(ctx, s.url, c.seed)
	heap := watch(c.duration, s, crowd, progress)
	stop()
	crowdErr := crowd.wait()
	serverErr := s.stop()

	early, late := heap.levels()
	fmt.Fprintf(progress, "live heap: %d KiB early, %d KiB late; commands: %d sent, %d ran; visits: %s\n",
		early>>10, late>>10, crowd.sent.Load(), s.ran.Load(), crowd.summary())
	return errors.Join(crowdErr, serverErr, goleak.Find(earlier), outcome{
		earlyHeap: early, lateHeap: late, mismatches: crowd.mismatches.Load(),
		sent: crowd.sent.Load(), confirmed: crowd.confirmed.Load(), ran: s.ran.Load(), disorder: s.disorder.Load(),
	}.judge(c.heapSlack))
}

// watch samples the heap until the run's time is up.
func watch(duration time.Duration, s *server, crowd *crowd, progress io.Writer) (heap heapSamples) {
	start := time.Now()
	for i := 1; i <= samples; i++ {
		time.Sleep(time.Until(start.Add(duration / samples * time.Duration(i))))
		heap = append(heap, liveHeap())
		if i%samplesPerLine == 0 {
			fmt.Fprintf(progress, "%6v  heap %5d KiB  entities %3d  commands %6d  reconnects %4d  mismatches %d\n",
				time.Since(start).Round(time.Second), heap[i-1]>>10, s.entities.Load(), s.ran.Load(), crowd.reconnects.Load(), crowd.mismatches.Load())
		}
	}
	return heap
}
