package benchmarks

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// samplingPause gives hundreds of samples for a thousand ticks of 0.1 ms.
const samplingPause = 200 * time.Microsecond

// A sampler looks now and then at which Lua line is running, and counts the answers for each step of the tick.
type sampler struct {
	scripts *scripting.Instance
	steps   map[string]*stepSamples

	mu      sync.Mutex
	pending []sample // in order of time
}

type sample struct {
	at    time.Time
	place scripting.Place
}

// stepSamples counts the samples in one step of the tick. Those that are outside Lua count only in total.
type stepSamples struct {
	total  int
	byLine map[luaLine]int
}

type luaLine struct {
	file   string
	number int
}

func newSampler(scripts *scripting.Instance) *sampler {
	return &sampler{scripts: scripts, steps: map[string]*stepSamples{}}
}

// start takes samples on another goroutine, until stop is called.
func (s *sampler) start() (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for !stopped.Load() {
			s.take()
			pause(samplingPause)
		}
	})
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}

func (s *sampler) take() {
	taken := sample{time.Now(), s.scripts.Peek()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(s.pending, taken)
}

// addTick counts each sample of a tick for the step in which it was taken, and drops those from between ticks.
func (s *sampler) addTick(start time.Time, steps []systems.Timing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	samples, end := s.pending, start
	for _, step := range steps {
		for end = end.Add(step.Took); len(samples) > 0 && samples[0].at.Before(end); samples = samples[1:] {
			if !samples[0].at.Before(start) {
				s.count(step.Name, samples[0].place)
			}
		}
	}
	s.pending = s.pending[:0]
}

func (s *sampler) count(step string, place scripting.Place) {
	if s.steps[step] == nil {
		s.steps[step] = &stepSamples{byLine: map[luaLine]int{}}
	}
	s.steps[step].total++
	if file, number := place.Line(); file != "" {
		s.steps[step].byLine[luaLine{file, number}]++
	}
}
