package client_test

import (
	"log/slog"
	"math"
	"strconv"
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
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
)

const (
	strollWorld = `Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = player }, Position = {}, Velocity = {} })
end)
`
	strollRule = `World:System("walk", { query = { "AgentInput", "Velocity" }, each = function(input, velocity)
  velocity.x = 6 * input.moveX
end })
`
	strollModule = `InputActions:FindAction("Walk"):OnPerformed(function() AgentInput:SetMoveDirection(Vector2.new(1, 0)) end)
Scheduler:OnFrame(function() ImGui:DrawText(tostring(Agents:GetLocalAgent().Position.x), Rect.new(0, 0, 9, 9), 9, Color.new(1, 1, 1, 1)) end)`
)

// stroll holds a key over a far link, at 60 frames a second. For each frame it returns the player's x as a module
// sees it, and as the replica has it.
func stroll(t *testing.T, files testkit.Files) (seen, confirmed []float64) {
	files["game.json"] = `{"tickRate": 30}`
	files["modules/keys/module.json"] = `{"Name": "keys", "Version": "1.0.0"}`
	files["modules/keys/inputs.json"] = `{"Actions": [{"Name": "Walk", "Binding": {"Path": "<Keyboard>/d"}}]}`
	files["modules/keys/scripts/main.lua"] = strollModule
	synctest.Test(t, func(t *testing.T) {
		listener, host := transport.NewMemoryListener(), frontend.NewHeadless(frontend.HeadlessConfig{})
		server := serve(t, testgame.Load(t, files), func(c *tickwire.ServerConfig) { c.Listener = listener })
		line := transport.NewLine(transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Seed: 1})
		c, err := client.Join(t.Context(), listener.DialOver(line), "tickwire://memory/main", client.Config{Host: host, Logger: slog.New(slog.DiscardHandler)})
		testkit.NoError(t, err)
		for frame := -180; frame < 120; frame++ {
			if frame == 0 {
				host.Press("<Keyboard>/d")
			}
			<-time.After(time.Second / 60)
			if testkit.NoError(t, c.Frame()); frame < 0 {
				continue
			}
			if len(host.Frame().Draws) == 0 {
				t.Fatalf("the module draws nothing: %s", strings.Join(host.Console(), "\n"))
			}
			x, err := strconv.ParseFloat(host.Frame().Draws[0].Text, 64)
			testkit.NoError(t, err)
			for _, at := range ecs.NewQuery1[components.Position](c.World()).All() {
				seen, confirmed = append(seen, x), append(confirmed, float64(at.X))
			}
		}
		c.Close()
		<-time.After(time.Minute)
		testkit.NoError(t, server.Stop())
	})
	return seen, confirmed
}

func TestAModuleSeesThePlayerMoveAtOnceAndInEveryFrame(t *testing.T) {
	seen, confirmed := stroll(t, testkit.Files{"game.lua": strollWorld, "predicted.lua": strollRule})
	if seen[2] == 0 || confirmed[6] != 0 {
		t.Errorf("after the key, the module sees %v and the replica has %v", seen[:7], confirmed[:7])
	}
	for frame := 4; frame < len(seen); frame++ {
		if step := seen[frame] - seen[frame-1]; math.Abs(step-0.1) > 0.01 {
			t.Fatalf("in frame %d the player moves by %v, not by about 0.1", frame, step)
		}
	}
}

func TestWithoutPredictedRulesAModuleSeesTheReplica(t *testing.T) {
	seen, confirmed := stroll(t, testkit.Files{"game.lua": strollRule + strollWorld})
	for frame := range seen {
		if math.Abs(seen[frame]-confirmed[frame]) > 1e-4 || confirmed[len(confirmed)-1] == 0 {
			t.Fatalf("in frame %d the module sees %v, and the replica has %v", frame, seen[frame], confirmed[frame])
		}
	}
}
