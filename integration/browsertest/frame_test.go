package browsertest_test

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

const swarmSize = 2000

// Every object moves in every tick, on a circle of its own.
var swarmGame = fmt.Sprintf(`
local COLORS = { "tomato", "gold", "deepskyblue", "limegreen", "violet" }
World:Component("Orbit", { x = { type = "float", send = "never" }, y = { type = "float", send = "never" } })
World:OnStart(function()
  for i = 1, %d do
    local centre = { x = math.random() * 160, y = math.random() * 80 }
    World:Spawn({ NetComponent = {}, Position = centre, Orbit = centre,
      Shape = { kind = i %% 2 == 0 and "circle" or "box", color = COLORS[math.random(#COLORS)] } })
  end
end)
World:System("orbit", { query = { "Position", "Orbit" }, each = function(position, orbit)
  local angle = Time.Seconds * 2 + orbit.x
  position.x, position.y = orbit.x + 3 * math.cos(angle), orbit.y + 3 * math.sin(angle)
end })`, swarmSize)

// BenchmarkFrame measures the stock client with 2,000 moving objects in view. An operation is a frame.
// script-ms/frame is the processor time of all the page's JavaScript and wasm, by Chromium's count:
// taking in ticks, running modules and drawing. It plays over WebSocket, because that count
// leaves out what follows an await, which is where WebTransport's bytes arrive.
// task-ms/frame adds all else on the page's thread.
func BenchmarkFrame(b *testing.B) {
	server := serveGame(b, script(swarmGame), tickwire.ServerConfig{Logger: slog.New(slog.DiscardHandler)})
	page := openStock(b, server.PageURL()+"?transport=websocket").awaitGame()
	page.measureFrames(b)
	if painted := browsertest.Eval[int](page.Page, "stock.stage.painted"); painted != swarmSize {
		b.Fatalf("%d objects are in view", painted)
	}
}

// measureFrames reports what each of b.N frames costs.
func (p stockPage) measureFrames(b *testing.B) {
	if _, err := chromedp.Call(p.Context(), performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"}); err != nil {
		b.Fatal(err)
	}
	p.Run(`{
		window.frameCount = 0
		const count = () => { frameCount++; window.onFrame?.(); requestAnimationFrame(count) }
		count()
		window.awaitFrames = n => new Promise(done => { window.onFrame = () => --n || done() })
	}`)
	p.Run("awaitFrames(60)") // for the compilers to warm up

	before := p.counters(b)
	b.ResetTimer()
	p.Run(fmt.Sprintf("awaitFrames(%d)", b.N))
	b.StopTimer()
	after := p.counters(b)

	perFrame := func(name string) float64 { return (after[name] - before[name]) / (after["frames"] - before["frames"]) }
	b.ReportMetric(1000*perFrame("ScriptDuration"), "script-ms/frame")
	b.ReportMetric(1000*perFrame("TaskDuration"), "task-ms/frame")
	b.ReportMetric(perFrame("ticks"), "ticks/frame")
}

// counters returns Chromium's metrics, and the frames and ticks so far.
func (p stockPage) counters(b *testing.B) map[string]float64 {
	counters := browsertest.Eval[map[string]float64](p.Page, "({ frames: frameCount, ticks: stock.client.tick })")
	result, err := chromedp.Call(p.Context(), performance.GetMetrics, cdp.Empty{})
	if err != nil {
		b.Fatal(err)
	}
	for _, metric := range result.Metrics {
		counters[metric.Name] = metric.Value
	}
	return counters
}
