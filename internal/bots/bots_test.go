package bots_test

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

var quiet = slog.New(slog.DiscardHandler)

// Each command that passes the checks is refused with "ran", so the report shows that it did.
const everyType = `
World:OnStart(function() World:Spawn({ NetComponent = {} }); World:Spawn({ Health = {} }) end)
Players:OnJoin(function(player) World:Spawn({ NetComponent = {}, Owner = { player = player }, Health = {} }) end)
local params = {
  bool = "bool", int = "int", float = "float", double = "double", string = "string", entity = "entity",
  enum = { type = "enum", values = { "a", "b" } }, enums = { type = "enum[]", values = { "a", "b" } },
  bools = "bool[]", ints = { type = "int[]", min = 3, max = 4, maxLength = 2 }, floats = { type = "float[]", max = 0.1 },
  doubles = "double[]", strings = "string[]", entities = { type = "entity[]", owned = true },
  letter = { type = "string", maxLength = 1 }, narrow = { type = "float", min = 0.1, max = 0.1 },
  top = { type = "int", min = 2147483600 }, huge = { type = "double", min = 1e300 },
  wide = { type = "double", min = -1.7e308, max = 1.7e308 }, mine = { type = "entity", owned = true },
}
for _, name in ipairs({ "bool", "int", "float", "double", "string", "entity", "enum", "enums", "bools", "ints", "floats",
    "doubles", "strings", "entities", "letter", "narrow", "top", "huge", "wide", "mine" }) do
  Commands:Define(name, { from = "player", params = { p = params[name] }, run = function(given)
    return false, (name ~= "mine" or given.p:Has("Health")) and "ran" or "not an object"
  end })
end
Commands:Define("secret", { run = function() end })`

const plainGame = `Commands:Define("go", { from = "player", run = function() end })`

// against starts a server with 20 ticks a second, and describes a run on it.
func against(t *testing.T, script string, seats int) bots.Config {
	game := testgame.Lua(t, script)
	game.Settings.TickRate, game.Settings.MaxPlayers = 20, seats
	server := testgame.Serve(t, game, tickwire.ServerConfig{})
	return bots.Config{URL: "tickwire://memory/main", Dial: server.Dial, Count: 4, Duration: 10 * time.Second, Rate: 10, Logger: quiet}
}

func TestCommandsOfEveryTypePassTheChecks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := against(t, everyType, 4)
		config.Rate = 50
		report := bots.Run(t.Context(), config)
		for reason := range report.Refusals {
			if reason[len(reason)-5:] != ": ran" {
				t.Error(reason)
			}
		}
		if len(report.Refusals) != 20 || report.Refused != report.Commands || report.Unsent+report.Dropped != 0 {
			t.Errorf("%+v", report)
		}
	})
}

// metered counts the bytes that a bot reads.
type metered struct {
	transport.Conn
	bytes *atomic.Int64
}

func (m metered) ReadFrame(limit int) ([]byte, error) {
	frame, err := m.Conn.ReadFrame(limit)
	m.bytes.Add(int64(len(frame)))
	return frame, err
}

func TestReportHasTheRunsFigures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := against(t, plainGame, 4)
		var bytes atomic.Int64
		var last bots.Progress
		dial := config.Dial
		config.Dial = func(ctx context.Context, url transport.URL) (transport.Conn, error) {
			conn, err := dial(ctx, url)
			return metered{conn, &bytes}, err
		}
		config.Progress = func(p bots.Progress) { last = p }
		time.AfterFunc(75*time.Millisecond, func() { bytes.Store(0) }) // after the keyframes
		r := bots.Run(t.Context(), config)
		for name, pair := range map[string][2]float64{
			"joined": {float64(r.Joined), 4}, "seconds": {r.Seconds, 10}, "ticks": {r.TicksPerSecond, 20},
			"commands": {float64(r.Commands), 400}, "checksums": {float64(r.Checksums), 4 * 200.0 / 32},
			"p50": {r.LatencyP50.Seconds(), 0.05}, "p99": {r.LatencyP99.Seconds(), 0.05},
			"bytes a second": {r.BytesPerClientPerSecond, float64(bytes.Load()) / 40},
			"bytes a tick":   {r.BytesPerClientPerTick, float64(bytes.Load()) / 800},
			"playing":        {float64(last.Playing), 4}, "elapsed": {last.Elapsed.Seconds(), 9.9},
			"faults": {float64(r.Refused + r.Dropped + r.Mismatches + r.Reconnects), 0},
		} {
			if math.Abs(pair[0]-pair[1]) > 0.05*pair[1] {
				t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

func TestBotsWithoutASeatAreCountedAndTheRestPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := against(t, plainGame, 20)
		config.Count = 60
		if r := bots.Run(t.Context(), config); r.Joined != 20 || r.Failures["the server ended the connection: the room is full"] != 40 || r.Commands == 0 {
			t.Errorf("%+v", r)
		}
	})
}

func TestAnAbsentServerCostsOneWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r := bots.Run(t.Context(), bots.Config{
			URL: "tickwire://memory/main", Count: 300, Duration: time.Minute, Logger: quiet,
			Dial: func(context.Context, transport.URL) (transport.Conn, error) {
				time.Sleep(5 * time.Second)
				return nil, errors.New("no answer")
			},
		})
		if r.Failures["no answer"] != 300 || time.Since(start) != 5*time.Second {
			t.Errorf("after %v: %+v", time.Since(start), r)
		}
	})
}

func TestABotThatIsCutOffAtTheEndCountsAsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := against(t, plainGame, 4)
		dial, gone := config.Dial, time.Now().Add(time.Second)
		config.Dial = func(ctx context.Context, url transport.URL) (transport.Conn, error) {
			if time.Now().After(gone) {
				return nil, errors.New("no answer")
			}
			conn, err := dial(ctx, url)
			time.AfterFunc(time.Second, conn.Abort)
			return conn, err
		}
		if r := bots.Run(t.Context(), config); r.Dropped != 4 {
			t.Errorf("%+v", r)
		}
	})
}

func TestAnEndedContextCutsTheRunShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2050*time.Millisecond)
		defer cancel()
		if r := bots.Run(ctx, against(t, plainGame, 4)); r.Seconds != 2 || r.Joined != 4 || r.Dropped != 0 {
			t.Errorf("%+v", r)
		}
	})
}

func TestReportHasRoundTripsAndCorrections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Load(t, testkit.Files{
			"predicted.lua": `Commands:Define("go", { from = "player", run = function(_, player)
				for _, position in player:Owned("Position") do position.x = position.x + 1 end
			end })`,
			"game.lua": `Players:OnJoin(function(player) World:Spawn({ NetComponent = {}, Owner = { player = player }, Position = {} }) end)
				World:System("gust", { every = 30, query = "Position", each = function(position) position.y = position.y + 1 end })`,
		})
		listener := transport.NewMemoryListener()
		testgame.Serve(t, game, tickwire.ServerConfig{Listener: listener})
		dial := listener.DialOver(transport.NewLine(transport.Link{Lag: 100 * time.Millisecond}))
		r := bots.Run(t.Context(), bots.Config{URL: "tickwire://memory/main", Dial: dial, Count: 2, Duration: 10 * time.Second, Rate: 5, Logger: quiet})
		if r.RoundTripP50 != 100*time.Millisecond || r.PredictedTicks < 550 || r.Corrections < 18 || r.Corrections > 24 {
			t.Errorf("%+v", r)
		}
	})
}
