package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/systems"
)

// trembling returns a game in which objects tremble at random. Each makes about 57 bytes a second.
func trembling(objects int) map[string]string {
	return map[string]string{"game.lua": fmt.Sprintf(`
World:Component("Count", { n = "int" })
Players:OnJoin(function(player) player:Add("Count") end)
Commands:Define("count", { from = "player", run = function(_, player) player.Count.n = player.Count.n + 1 end })
World:OnStart(function()
  for _ = 1, %d do World:Spawn({ NetComponent = {}, Position = {} }) end
end)
World:System("tremble", { query = "Position", each = function(p)
  p.x, p.y = p.x + math.random() - 0.5, p.y + math.random() - 0.5
end })`, objects)}
}

// An arrival is the moment at which a replica advanced.
type arrival struct {
	tick uint64
	at   time.Time
}

// A delivery is what one player has received.
type delivery struct {
	arrivals []arrival       // the first is the join
	commands []time.Duration // from each command to its outcome
	bytes    uint64
}

// watch plays for a time, and sends a command about once in each period.
func (d *delivery) watch(p player, duration, period time.Duration) (err error) {
	d.arrivals = []arrival{{p.Replica().Tick(), time.Now()}}
	note := func() {
		if tick := p.Replica().Tick(); tick != d.arrivals[len(d.arrivals)-1].tick {
			d.arrivals = append(d.arrivals, arrival{tick, time.Now()})
		}
	}
	var failure error
	for end := time.Now().Add(duration); err == nil && time.Now().Before(end); {
		sent := time.Now()
		done := func(outcome error) {
			d.commands, failure = append(d.commands, time.Since(sent)), cmp.Or(failure, outcome)
		}
		err = cmp.Or(p.Send("count", nil, done), p.runUntil(inAbout(period), note))
	}
	d.bytes = p.Stats().Bytes
	// One more tick ends the last gap, however long that is.
	for n := len(d.arrivals); err == nil && len(d.arrivals) == n; note() {
		err = p.Next(p.ctx)
	}
	return cmp.Or(err, p.awaitOutcomes(), failure)
}

// measureGaps plays a game of 6 KB/s. Several players give enough samples for a rare event.
func measureGaps(lossPercent float64, gapTarget, commandTarget target) func(context.Context, time.Duration) ([]figure, error) {
	return func(ctx context.Context, duration time.Duration) ([]figure, error) {
		deliveries := make([]delivery, 4)
		err := match{scripts: trembling(100), players: len(deliveries), lossPercent: lossPercent}.play(ctx, func(n int, p player) error {
			return deliveries[n].watch(p, duration, 200*time.Millisecond)
		})
		var gaps, long int
		var commands []time.Duration
		for _, d := range deliveries {
			for i := 1; i < len(d.arrivals); i++ {
				if gaps++; d.arrivals[i].at.Sub(d.arrivals[i-1].at) > 100*time.Millisecond {
					long++
				}
			}
			commands = append(commands, d.commands...)
		}
		counted := fmt.Sprintf("gaps, at %.1f KB/s", float64(deliveries[0].bytes)/1000/duration.Seconds())
		return []figure{
			share(fmt.Sprintf("Gaps over 100 ms, %g%% loss", lossPercent), long, gaps, counted, gapTarget),
			percentile("The same, a command's p99", commands, 99, "commands", commandTarget),
		}, err
	}
}

// measureSlowLink plays a game of 63 KB/s over 20 KB/s. A replica is stalest just before it advances: its age is
// then the time since the server ran its tick.
func measureSlowLink(ctx context.Context, duration time.Duration) ([]figure, error) {
	ranAt := map[uint64]time.Time{} // It is read only once the server has stopped.
	noteTicks := func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("noteTicks", func(*systems.Tick) error {
			ranAt[room.Now().Number] = time.Now()
			return nil
		}))
	}
	var d delivery
	err := match{scripts: trembling(1100), setup: noteTicks, players: 1, bytesPerSecond: 20_000}.play(ctx, func(_ int, p player) error {
		return d.watch(p, duration, 500*time.Millisecond)
	})
	var ages []time.Duration
	for i := 1; i < len(d.arrivals); i++ {
		ages = append(ages, d.arrivals[i].at.Sub(ranAt[d.arrivals[i-1].tick]))
	}
	return []figure{
		percentile("63 KB/s over 20 KB/s, worst staleness", ages, 100, "updates", atMost(1500)),
		percentile("The same, a command's p50", d.commands, 50, "commands", atMost(1000)),
	}, err
}
