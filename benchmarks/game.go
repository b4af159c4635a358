package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire/systems"
)

// MeasureGame ticks a started room as fast as it goes, until it has run that many
// ticks or has closed. A fault of the game gives an error instead of a time. The
// result's Workload is for the caller to name.
func MeasureGame(ctx context.Context, room *systems.Room, ticks int) (Result, error) {
	var taken samples
	var spent []SystemTime
	unit := newBaseline().unit()
	for range ticks {
		if _, closed := room.Closed(); closed {
			break
		}
		start := time.Now()
		err := room.Tick()
		taken.ticks = append(taken.ticks, time.Since(start))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Result{}, fmt.Errorf("tick %d: %w", room.Now().Number, err)
		}
		spent = addTimings(spent, room.Timings())
	}
	if len(taken.ticks) == 0 {
		return Result{}, errors.New("the room has no ticks to measure")
	}
	taken.units, taken.costs = []float64{unit}, []float64{float64(median(taken.ticks)) / unit}
	result := taken.summarize(max(room.World().Len(), 1))
	for i := range spent {
		spent[i].PerTick /= time.Duration(result.Ticks)
	}
	result.Entities, result.Systems = room.World().Len(), spent
	return result, nil
}

// addTimings sums by name, since the schedule may change while a room runs.
func addTimings(sums []SystemTime, timings []systems.Timing) []SystemTime {
	for _, timing := range timings {
		i := slices.IndexFunc(sums, func(s SystemTime) bool { return s.Name == timing.Name })
		if i < 0 {
			i, sums = len(sums), append(sums, SystemTime{Name: timing.Name})
		}
		sums[i].PerTick += timing.Took
	}
	return sums
}
