package benchmarks

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/bots/summary"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// lampGame switches a lamp at random moments, and prints how many ticks pass until
// its system finds the Fire button in the same state.
const lampGame = `
World:Component("Lamp", { on = "bool", switchedAt = { type = "int", send = "never" }, awaited = { type = "bool", send = "never" } })
Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = player }, Lamp = {} })
end)
World:System("lamp", { query = { "Lamp", "AgentInput" }, each = function(lamp, input)
  local firing = input.buttons & (1 << 3) ~= 0
  if lamp.awaited and firing == lamp.on then
    lamp.awaited = false
    print(Time.Tick - lamp.switchedAt)
  elseif not lamp.awaited and math.random(10) == 1 then
    lamp.on, lamp.switchedAt, lamp.awaited = not lamp.on, Time.Tick, true
  end
end })
`

// lampRule lacks the name of the scheduler's method, in which the halves differ.
const lampRule = `
Scheduler:%s(function()
  local me = Agents:GetLocalAgent()
  if me then AgentInput:SetButtonState(EInputButton.Fire, me.Entity.Lamp.on) end
end)
`

// serveLamp runs lampGame until the test ends, and returns its URL and what it prints.
func serveLamp(t *testing.T, network *testnet.Network) (url string, printed <-chan string) {
	game := testgame.Load(t, testkit.Files{"game.json": `{"uploads": "any"}`, "game.lua": lampGame})
	lines := make(chan string, 16)
	return testgame.Serve(t, game, tickwire.ServerConfig{
		Listener: testkit.Must(network.Listen()), Seed: new(uint64(1)), Print: func(line string) { lines <- line },
	}).URL(), lines
}

// reactions plays lampGame over real QUIC, and returns the ticks that each of n switches took.
func reactions(t *testing.T, line transport.Link, main, server string, n int) (ticks []int) {
	m := testgame.Module(t, testkit.Files{"module.json": `{"Name": "Lamp", "IsReflex": true}`, module.MainFile: main, module.ServerFile: server})
	network, host := testnet.New(1), frontend.NewHeadless(frontend.HeadlessConfig{})
	url, printed := serveLamp(t, network)
	c, err := client.Join(t.Context(), network.NewLine(line).Dial, url, client.Config{Host: host})
	testkit.NoError(t, err)
	defer c.Close()
	testkit.NoError(t, c.Modules().Add(m, nil))

	ctx, cancel := context.WithTimeout(t.Context(), time.Duration(n)*5*time.Second)
	defer cancel()
	for len(ticks) <= n {
		if err := c.Next(ctx); err != nil {
			t.Fatalf("after %d switches: %v; the console has %q", len(ticks), err, host.Console())
		}
		for len(printed) > 0 {
			took, err := strconv.Atoi(<-printed)
			testkit.NoError(t, err)
			ticks = append(ticks, took)
		}
	}
	return ticks[1 : n+1] // the first may have waited for the module to start
}

// This is a test because a benchmark cannot have virtual time. With -v it logs the figures.
func TestReactionTakesOneTickOnlyInServerLua(t *testing.T) {
	const switches, roundTrip = 200, 150 * time.Millisecond
	for name, line := range map[string]transport.Link{
		"steady": {Lag: roundTrip},
		"lossy":  {Lag: roundTrip, Jitter: 20 * time.Millisecond, Loss: 0.05},
	} {
		measure := func(file, main, server string) (least, most int) {
			synctest.Test(t, func(t *testing.T) {
				ticks := reactions(t, line, main, server, switches)
				least, most = slices.Min(ticks), slices.Max(ticks)
				t.Logf("%s line, %s: least %d, p50 %d, p99 %d, most %d ticks", name, file, least, median(ticks), summary.Percentile(ticks, 99), most)
			})
			return least, most
		}
		if least, most := measure("server.lua", "", fmt.Sprintf(lampRule, "OnTick")); least != 1 || most != 1 {
			t.Errorf("%s line: server.lua took %d to %d ticks, want 1", name, least, most)
		}
		if least, _ := measure("main.lua", fmt.Sprintf(lampRule, "OnFrame"), ""); least < 4 {
			t.Errorf("%s line: main.lua took %d ticks, which is less than any round trip", name, least)
		}
	}
}
