package client_test

import (
	"log/slog"
	"maps"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/transport"
)

// In this game a target crosses in front of a hunter, and moves by more than its own width in each tick.
const (
	rangeWorld = `
World:OnStart(function()
  World:Spawn({ NetComponent = {}, Position = { y = 10 }, Velocity = { x = 10 }, Collider = { width = 0.3 }, Health = {} })
end)
World:System("turn", { query = { "Position", "Velocity" }, each = function(position, velocity)
  if position.x * velocity.x > 80 then velocity.x = -velocity.x end
end })
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Agent = {}, Position = {}, Tally = {} })
end)
`
	rangeGun = `
World:Component("Tally", { shots = "int", hits = "int" })
local function shoot(hunter, yaw)
  local way, tally = { x = math.sin(math.rad(yaw)), y = math.cos(math.rad(yaw)) }, hunter.Tally
  tally.shots = tally.shots + 1
  if World:Raycast(hunter, way, 30, { seenBy = hunter.Owner.player }) then tally.hits = tally.hits + 1 end
end
World:System("fire", { query = "AgentInput", each = function(input, hunter)
  if input.pressed ~= 0 then shoot(hunter, input.yaw) end
end })
Commands:Define("shoot", { from = "player", params = { yaw = "float" }, run = function(params, player)
  for hunter in player:Owned("Tally") do shoot(hunter, params.yaw) end
end })
`
	rangeShots = 300
)

type Tally struct{ Shots, Hits int32 }

// shootAtWhatIsDrawn plays over QUIC at 60 frames a second, and fires by input and by command in turn.
func shootAtWhatIsDrawn(t *testing.T, files testkit.Files, link transport.Link) (tally Tally, ping time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		listener, err := network.Listen()
		testkit.NoError(t, err)
		game := testgame.Load(t, files)
		game.Setup(func(room *tickwire.Room) error {
			room.OnLeave(func(player ecs.Entity) error {
				for _, counted := range ecs.NewQuery1[Tally](room.World()).All() {
					tally, ping = *counted, room.Ping(player)
				}
				return nil
			})
			return nil
		})
		server := serve(t, game, func(c *tickwire.ServerConfig) { c.Listener = listener })
		url := transport.URL{Host: listener.Addr().String(), Room: transport.DefaultRoom, Pin: listener.Pin()}.String()
		c, err := client.Join(t.Context(), network.NewLine(link).Dial, url, client.Config{Logger: slog.New(slog.DiscardHandler)})
		testkit.NoError(t, err)
		targets := ecs.NewQuery2[components.Position, components.Health](c.Shown().World())
		for frame, shots := 1, 0; frame < 7*rangeShots+120; frame++ {
			<-time.After(time.Second / 60)
			testkit.NoError(t, c.Poll())
			if c.Shown(); frame%7 != 0 || shots == rangeShots {
				continue
			}
			for _, target := range targets.All() {
				yaw := math.Atan2(float64(target.A.X), float64(target.A.Y)) * 180 / math.Pi
				if shots++; shots%2 == 0 {
					testkit.NoError(t, c.SetInput(components.AgentInput{Yaw: float32(yaw), Pressed: 1}))
				} else {
					testkit.NoError(t, c.Send("shoot", map[string]any{"yaw": yaw}, nil))
				}
			}
		}
		c.Close()
		<-time.After(time.Minute)
		testkit.NoError(t, server.Stop())
	})
	return tally, ping
}

func TestShotsAtWhereATargetIsDrawnHit(t *testing.T) {
	predicted := testkit.Files{"game.lua": rangeWorld, "predicted.lua": rangeGun}
	unrewound := maps.Clone(predicted)
	unrewound["predicted.lua"] = strings.Replace(rangeGun, "hunter.Owner.player", "nil", 1)
	for name, c := range map[string]struct {
		files       testkit.Files
		loss        float64
		least, most int32 // percent
	}{
		"predicted":      {predicted, 0, 99, 100},
		"with loss":      {predicted, 0.05, 95, 100},
		"not predicted":  {testkit.Files{"game.lua": rangeGun + rangeWorld, "game.json": `{"maxRewindSeconds": 0.5}`}, 0, 99, 100},
		"without seenBy": {unrewound, 0, 0, 10},
	} {
		t.Run(name, func(t *testing.T) {
			tally, ping := shootAtWhatIsDrawn(t, c.files, transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: c.loss})
			t.Logf("%+v, at a ping of %v", tally, ping)
			if tally.Shots != rangeShots || 100*tally.Hits < c.least*rangeShots || 100*tally.Hits > c.most*rangeShots {
				t.Errorf("want %d%% to %d%% of %d shots to hit", c.least, c.most, rangeShots)
			}
			if ping < 130*time.Millisecond || ping > 200*time.Millisecond {
				t.Error("the ping is not that of the link")
			}
		})
	}
}
