package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// In shootingRange, a hero walks at 5 tiles a second among pillars. A duck, 0.8 tiles wide, flies to and fro at
// 8 tiles a second, so a shot that is judged 50 ms off misses.
var shootingRange = map[string]string{
	"predicted.lua": `
World:System("walk", { query = { "AgentInput", "Velocity" }, each = function(input, velocity)
  velocity.x, velocity.y = input.moveX * 5, input.moveY * 5
end })`,
	"game.lua": `
World:Component("Duck")
World:OnStart(function()
  World:Spawn({ NetComponent = {}, Duck = {}, Position = { x = -20 }, Velocity = { y = 8 }, Collider = { width = 0.8 } })
  for x = -3, 9, 3 do
    for y = -7.5, 7.5, 3 do World:Spawn({ NetComponent = {}, Position = { x = x, y = y }, Collider = { width = 1.2 } }) end
  end
end)
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = player }, Position = {}, Velocity = {}, Collider = { width = 0.8 } })
end)
World:System("fly", { query = { "Position", "Velocity" }, with = "Duck", each = function(position, velocity)
  if math.abs(position.y) > 6 then velocity.y = position.y > 0 and -8 or 8 end
end })
Commands:Define("shoot", { from = "player", params = { x = "float", y = "float" }, run = function(aim, player)
  local hit = World:Raycast(Vector2.new(0, 0), Vector2.new(aim.x, aim.y), 40, { with = "Duck", seenBy = player })
  if not hit then return false, "missed" end
end })`,
}

// shownPlaces returns where the hero and the duck are drawn now.
func shownPlaces(p player) (hero, duck components.Position) {
	world := p.Shown().World()
	owners := ecs.NewMap[components.Owner](world)
	for e, at := range ecs.NewQuery1[components.Position](world).All() {
		if owners.Get(e) != nil {
			hero = *at
		} else if at.X < -19 {
			duck = *at
		}
	}
	return hero, duck
}

// measureKeys presses a key while the hero stands, and waits for the first frame in which it has moved that way.
func measureKeys(ctx context.Context, duration time.Duration) ([]figure, error) {
	const visible = 0.01 // tiles
	var waits []time.Duration
	err := match{scripts: shootingRange, players: 1}.play(ctx, func(_ int, p player) error {
		var hero components.Position
		look := func() { hero, _ = shownPlaces(p) }
		for end, way := time.Now().Add(duration), float32(1); time.Now().Before(end); way = -way {
			if err := errors.Join(p.SetInput(components.AgentInput{}), p.drawUntil(inAbout(600*time.Millisecond), look)); err != nil {
				return err
			}
			stood, pressed := hero, time.Now()
			err := p.SetInput(components.AgentInput{MoveX: way})
			for err == nil && (hero.X-stood.X)*way < visible {
				err = p.drawUntil(time.Now().Truncate(frameTime).Add(frameTime), look)
			}
			if waits = append(waits, time.Since(pressed)); err != nil {
				return err
			}
		}
		return nil
	})
	return []figure{
		percentile("From a key to the own move on the screen, p50", waits, 50, "keys", atMost(50)),
		percentile("The same, p99", waits, 99, "keys", noTarget),
	}, err
}

// measureCorrections walks at random among the pillars, with a new direction about seven times a second.
func measureCorrections(lossPercent float64, t target) func(context.Context, time.Duration) ([]figure, error) {
	return func(ctx context.Context, duration time.Duration) ([]figure, error) {
		var stats client.Stats
		err := match{scripts: shootingRange, players: 1, lossPercent: lossPercent}.play(ctx, func(_ int, p player) (err error) {
			var hero components.Position
			for end := time.Now().Add(duration); err == nil && time.Now().Before(end); {
				y, x := math.Sincos(rand.Float64() * 2 * math.Pi)
				homeward := components.AgentInput{MoveX: float32(x) - (hero.X-3)/10, MoveY: float32(y) - hero.Y/10}
				err = errors.Join(p.SetInput(homeward), p.drawUntil(inAbout(150*time.Millisecond), func() { hero, _ = shownPlaces(p) }))
			}
			stats = p.Stats()
			return err
		})
		f := share(fmt.Sprintf("Corrections, %g%% loss", lossPercent), stats.Corrections, stats.PredictedTicks, "ticks", t)
		f.basis += fmt.Sprintf(", %d late inputs", stats.LateInputs)
		return []figure{f}, err
	}
}

// measureShots aims at the middle of the duck as the last frame has drawn it.
func measureShots(ctx context.Context, duration time.Duration) ([]figure, error) {
	shots, hits := 0, 0
	err := match{scripts: shootingRange, players: 1}.play(ctx, func(_ int, p player) (err error) {
		var duck components.Position
		look := func() { _, duck = shownPlaces(p) }
		count := func(outcome error) {
			if outcome == nil {
				hits++
			}
		}
		for end := time.Now().Add(duration); err == nil && time.Now().Before(end); shots++ {
			err = cmp.Or(p.drawUntil(inAbout(150*time.Millisecond), look), p.Send("shoot", map[string]any{"x": duck.X, "y": duck.Y}, count))
		}
		return cmp.Or(err, p.awaitOutcomes())
	})
	return []figure{share("Shots at a crossing target that hit", hits, shots, "shots", atLeast(99))}, err
}
