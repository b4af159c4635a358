package browsertest_test

import (
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

var (
	transports = []string{"webtransport", "websocket"}
	farServer  = tickwire.ServerConfig{
		Link: transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Seed: 1}, Logger: slog.New(slog.DiscardHandler),
	}
)

// In walkerGame, D walks to the right, and a press of a button drops a mark.
var walkerGame = fstest.MapFS{
	"game.json": {Data: []byte(`{"tickRate": 30}`)},
	"game.lua": {Data: []byte(`Players:OnJoin(function(player)
  World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = player }, Position = {}, Velocity = {}, Shape = {} })
end)`)},
	"predicted.lua": {Data: []byte(`World:System("walk", { query = { "AgentInput", "Velocity" }, each = function(input, velocity, me)
  velocity.x = 5 * input.moveX
  if input.pressed ~= 0 then World:Spawn({ NetComponent = {}, Owner = me.Owner, Shape = { label = "mark" } }) end
end })`)},
	"modules/keys/module.json": {Data: []byte(`{"Name": "keys", "Version": "1.0.0"}`)},
	"modules/keys/inputs.json": {Data: []byte(`{"Actions": [{"Name": "Walk", "Binding": {"Path": "<Keyboard>/d"}}]}`)},
	"modules/keys/scripts/main.lua": {Data: []byte(`local walk = InputActions:FindAction("Walk")
walk:OnPerformed(function() AgentInput:SetMoveDirection(Vector2.new(1, 0)) end)
walk:OnCanceled(function() AgentInput:SetMoveDirection(Vector2.new(0, 0)) end)`)},
}

// An answer is the first frame that shows the player's object move after a key has gone down.
type answer struct {
	Milliseconds float64 // from the key to the end of that frame's script
	IsConfirmed  bool    // The server's word of the move had arrived by then.
}

func openWalker(t testing.TB, url string) stockPage {
	p := openStock(t, url).awaitGame()
	p.WaitText("Walk")
	p.Run(`{
		window.drawnX = () => stock.stage.showing.scene.own.x.target
		window.confirmedX = () => stock.client.query("Agent").find(e => e.components.Owner.player === stock.client.player).components.Position.x
		window.nextFrame = () => new Promise(requestAnimationFrame) // This comes after the stage's own callback.
		addEventListener("keydown", async ({ timeStamp }) => {
			const [drawn, confirmed] = [drawnX(), confirmedX()]
			while (drawnX() === drawn) await nextFrame()
			window.answer = { milliseconds: performance.now() - timeStamp, isConfirmed: confirmedX() !== confirmed }
		})
	}`)
	return p
}

// walk holds the key until the object has moved on the server too, which a short press that comes late may never do.
// Then it waits until the object is drawn at rest where the server has it.
func (p stockPage) walk() answer {
	p.Run(`window.answer = undefined; window.restedAt = confirmedX()`)
	p.KeyDown("KeyD")
	p.Wait(`answer && confirmedX() > restedAt`)
	p.KeyUp("KeyD")
	p.Wait(`Math.abs(drawnX() - confirmedX()) < 1e-6 && stock.client.query("Agent").every(e => e.components.Velocity.x === 0)`)
	return browsertest.Eval[answer](p.Page, "answer")
}

func TestAKeyMovesThePlayerBeforeTheServerAnswers(t *testing.T) {
	server := serveGame(t, walkerGame, farServer)
	for _, name := range transports {
		p := openWalker(t, server.PageURL()+"?stats&transport="+name)
		p.Wait(`/Round trip \d{3,} ms · Late input \d+ · Corrections \d+/.test(stats.textContent)`)
		// A busy machine may hold a frame back for a whole round trip, so one of a few tries is enough.
		isLate := true
		for try := 0; try < 3 && isLate; try++ {
			isLate = p.walk().IsConfirmed
		}
		if isLate {
			t.Errorf("over %s the player moves only once the server has answered", name)
		}
		p.Close()
	}
}

func TestTheESModuleSetsInputAndShowsAPredictedSpawnOnce(t *testing.T) {
	page := browsertest.Open(t, serveGame(t, walkerGame, farServer).PageURL()+"game")
	got := browsertest.Eval[[]string](page, `import("/tickwire.js").then(async ({ connect }) => {
		const client = await connect(), heard = [], seen = new Set()
		const marks = objects => [...objects.values()].filter(e => e.components.Shape?.label === "mark")
		const drawUntil = async isDone => {
			while (!isDone()) for (const mark of await new Promise(requestAnimationFrame).then(() => marks(client.shown))) seen.add(mark)
		}
		for (const wrong of [{ movex: 1 }, { moveX: "1" }, { yaw: NaN }, { buttons: 0.5 }, 1]) {
			try { client.setInput(wrong) } catch ({ message }) { heard.push(message) }
		}
		const confirmedX = () => client.query("Agent")[0].components.Position.x
		await drawUntil(() => client.isPredicted)
		client.setInput({ moveX: 1 })
		await drawUntil(() => confirmedX() > 10)
		client.setInput({ buttons: 1 })
		await drawUntil(() => marks(client.entities).length > 0 && confirmedX() > 15)
		const [shown] = seen, [confirmed] = marks(client.entities)
		heard.push([seen.size, client.shown.get(shown.id) === shown, shown.id !== confirmed.id, client.confirmedId(shown.id) === confirmed.id].join())
		return heard
	})`)
	want := []string{
		`setInput: there is no field "movex"; the fields are moveX, moveY, pitch, yaw, buttons, pressed`,
		"setInput: moveX must be a number, not a value of type string", "setInput: yaw must be finite, not NaN",
		"setInput: buttons must be a whole number of 32 bits, not 0.5", "setInput takes an object, such as { moveX: 1 }",
		"1,true,true,true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// The wasm comes so late that the page has dropped the frames that it kept for it.
func TestTheESModulePlaysUnpredictedUntilALateWasmHasCome(t *testing.T) {
	game, config := maps.Clone(walkerGame), farServer
	game["game.json"] = &fstest.MapFile{Data: []byte(`{"tickRate": 120}`)}
	var log testkit.Log
	config.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError}))
	page := browsertest.Open(t, serveGame(t, game, config).PageURL()+"game")
	page.Run(`{
		const { fetch } = window, mayLoad = new Promise(resolve => window.loadWasm = resolve)
		window.fetch = (url, options) => String(url).includes("client.wasm") ? mayLoad.then(() => fetch(url)) : fetch(url, options)
		window.xOf = objects => [...objects.values()].find(e => e.components.Agent)?.components.Position.x
		import("/tickwire.js").then(({ connect }) => connect()).then(client => {
			Object.assign(window, { client, firstTick: client.tick })
			client.setInput({ moveX: 1 })
		})
	}`)
	page.Wait(`window.client?.tick > window.firstTick + 610 && !client.isPredicted && xOf(client.shown) > 10`)
	page.Run(`loadWasm()`)
	// The input from before the wasm still holds, so the prediction runs ahead of the server.
	page.Wait(`client.isPredicted && xOf(client.shown) > xOf(client.entities) + 0.5`)
	testkit.Equal(t, log.String(), "")
}

// BenchmarkKey measures the time from a real key press to the frame in which the player's object moves, with a round
// trip of 150 ms and 20 ms of jitter. An operation is a press.
func BenchmarkKey(b *testing.B) {
	for _, name := range transports {
		b.Run(name, func(b *testing.B) {
			p := openWalker(b, serveGame(b, walkerGame, farServer).PageURL()+"?transport="+name)
			p.walk()
			var times []float64
			for b.Loop() {
				times = append(times, p.walk().Milliseconds)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "p50-ms")
			b.ReportMetric(times[len(times)*9/10], "p90-ms")
		})
	}
}

// BenchmarkArenaFrame is BenchmarkFrame for the arena over that link, while the player walks to and fro and fires.
// Without prediction, the same rules are a part of game.lua.
func BenchmarkArenaFrame(b *testing.B) {
	for _, predicts := range []bool{false, true} {
		b.Run(fmt.Sprint("predicted=", predicts), func(b *testing.B) {
			files, arena := fstest.MapFS{}, os.DirFS("../../examples/arena")
			testkit.NoError(b, fs.WalkDir(arena, ".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					files[path] = &fstest.MapFile{}
					files[path].Data, err = fs.ReadFile(arena, path)
				}
				return err
			}))
			if !predicts {
				files["game.lua"].Data = fmt.Appendf(nil, "do\n%s\nend\n%s", files["predicted.lua"].Data, files["game.lua"].Data)
				delete(files, "predicted.lua")
			}
			p := openStock(b, serveGame(b, files, farServer).PageURL()+"?transport=websocket").awaitGame()
			p.WaitText("Fire")
			p.Run(`{
				let isLeft = false
				stock.stage.host.press("<Mouse>/leftButton", true)
				setInterval(() => {
					stock.stage.host.press("<Keyboard>/a", isLeft = !isLeft)
					stock.stage.host.press("<Keyboard>/d", !isLeft)
				}, 700)
			}`)
			p.measureFrames(b)
		})
	}
}
