package recording_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

// In this game the world depends on each player's ping, and on the exact moment of each input and command.
const gallery = `
World:Component("Sums", { ping = "int", inputs = "double", commands = "double" })
World:OnStart(function() World:Spawn({ Sums = {}, Position = { x = 5 }, Velocity = { x = 3 }, Collider = {} }) end)
local function add(what, n) local sums = World:First("Sums").Sums  sums[what] = sums[what] + n end
local function shoot(player)
  local hit = World:Raycast({}, { x = 1 }, math.huge, { seenBy = player })
  return hit and hit.distance or 0
end
Commands:Define("shoot", { from = "player", run = function(_, player) add("commands", shoot(player)) end })
World:System("aim", { query = "Player", each = function(_, player)
  add("inputs", shoot(player))
  add("ping", Players:GetPing(player))
end })
Players:OnJoin(function(player) World:Spawn({ NetComponent = {}, Owner = { player = player }, Position = { y = 9 }, Velocity = {} }) end)
`

const galleryWalk = `Commands:Define("walk", { from = "player", params = { x = { type = "float", min = -1, max = 1 } }, run = function(params, player)
  for _, velocity in player:Owned("Velocity") do velocity.x = params.x end
end })`

func TestPredictedAndRewoundPlayReplaysInAFreshAndInARestoredRoom(t *testing.T) {
	load := func() *tickwire.Game {
		return testgame.Load(t, testkit.Files{"game.lua": gallery, "predicted.lua": galleryWalk})
	}
	random := rand.New(rand.NewPCG(1, 2))
	lie := func(room *tickwire.Room) {
		claim := func() float64 {
			return []float64{float64(room.Now().Number) + 2 - 20*random.Float64(), math.NaN()}[random.IntN(10)/9]
		}
		for _, player := range room.Players() {
			switch random.IntN(4) {
			case 0:
				room.SetLatency(player, systems.Latency{RoundTrip: time.Duration(random.IntN(2e8)), Lead: time.Duration(random.IntN(1e8))})
			case 1:
				room.SetDrawn(player, claim())
			case 2:
				room.Submit(player, systems.Request{Name: "shoot", Drawn: claim(), Sequence: math.MaxUint64})
			case 3:
				room.SetReflexAims(player, true)
			}
		}
	}
	config := tickwire.ServerConfig{Data: t.TempDir()}
	for _, restored := range []bool{false, true} {
		file, live := serve(t, attach(load(), lie, nothing), config, botsVisit(bots.Config{Count: 2, Rate: 10, Seed: 1, Duration: 100 * tickTime}))
		got := replay(t, load(), file)
		wantSameEnd(t, got, live)
		testkit.Equal(t, got.header.State != nil, restored)
		if strings.Contains(live.world, `"ping": 0,`) || strings.Contains(live.world, `"commands": 0}`) {
			t.Errorf("nothing was measured: %s", live.world)
		}
	}
}
