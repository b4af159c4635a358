package browsertest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/examples"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/signin"
)

// stockPage is the stock client, whose exports are the global "stock".
type stockPage struct{ *browsertest.Page }

func openStock(t testing.TB, address string, steps ...chromedp.Action[chromedp.Void]) stockPage {
	t.Helper()
	p := stockPage{browsertest.Open(t, address, steps...)}
	p.Run(`import("/stock/main.js").then(main => {
		window.stock = main
		window.labelled = name => stock.client.query("Shape").find(e => e.components.Shape.label === name)?.components
	})`)
	return p
}

func (p stockPage) awaitGame() stockPage {
	p.Wait(`stock.stage.painted > 0 && document.querySelector("#notice").hidden`)
	return p
}

func (p stockPage) players() []string {
	return browsertest.Eval[[]string](p.Page, `[...document.querySelectorAll("#players li")].map(li => li.textContent)`)
}

func serveGame(t testing.TB, files fstest.MapFS, config tickwire.ServerConfig) *testgame.Server {
	t.Helper()
	game := testgame.LoadFS(t, files, "test")
	return browsertest.Serve(t, game, config)
}

func script(source string) fstest.MapFS { return fstest.MapFS{"game.lua": {Data: []byte(source)}} }

// serveSnake runs the embedded game, as serve does without a folder.
func serveSnake(t testing.TB) *testgame.Server {
	t.Helper()
	game := testgame.LoadFS(t, examples.Snake(), "snake")
	return browsertest.Serve(t, game, tickwire.ServerConfig{})
}

// steer presses two keys until the witness has seen a snake turn with each. A snake may
// crash and start again in any direction, which does not count as a turn.
func steer(t *testing.T, player, witness stockPage, name, upKey, leftKey string) {
	t.Helper()
	witness.Wait(fmt.Sprintf(`labelled(%q)`, name))
	witness.Run(fmt.Sprintf(`{
		window.turns = []
		stock.client.onChanged("Snake", ({ components: now }, old) => {
			const isTurn = now.Snake.heading !== old.heading && now.Shape.label === %q && lived
			if (isTurn) turns.push(now.Snake.heading)
		})
		let lived = false
		stock.client.onTick(() => lived = !labelled(%[1]q)?.Dead)
	}`, name))
	for range 200 {
		player.Press(upKey)
		player.Press(leftKey)
		witness.Run(`new Promise(done => { let left = 3; stock.client.onTick(() => --left || done()) })`)
		if browsertest.Eval[bool](witness.Page, `turns.includes("up") && turns.includes("left")`) {
			return
		}
	}
	t.Errorf("nobody has seen %s turn up and left", name)
}

func TestTwoPagesPlaySnake(t *testing.T) {
	for transport, query := range map[string]string{"webtransport": "", "websocket": "&transport=websocket"} {
		t.Run(transport, func(t *testing.T) {
			server := serveSnake(t)
			ann, bob := openStock(t, server.PageURL()+"?name=Ann"+query), openStock(t, server.PageURL()+"?name=Bob"+query)
			steer(t, ann.awaitGame(), bob.awaitGame(), "Ann", "ArrowUp", "ArrowLeft")
			steer(t, bob, ann, "Bob", "KeyW", "KeyA")
			for _, page := range []stockPage{ann, bob} {
				if got := browsertest.Eval[string](page.Page, "stock.client.transport"); got != transport {
					t.Errorf("the page plays over %s", got)
				}
			}
			if got := bob.players(); !slices.Equal(got, []string{"Bob", "Ann"}) {
				t.Errorf("Bob's page lists %q", got)
			}
		})
	}
}

// A tunnel passes TCP on to a server, and no UDP, as some networks do.
type tunnel struct {
	pageURL string
	mutex   sync.Mutex
	conns   []net.Conn
	isCut   bool
}

func openTunnel(t *testing.T, server *testgame.Server) *tunnel {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	tu := &tunnel{pageURL: "http://" + listener.Addr().String() + "/"}
	t.Cleanup(func() { _ = listener.Close(); tu.setCut(true) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			tu.pass(near, strings.Trim(strings.TrimPrefix(server.PageURL(), "http://"), "/"))
		}
	}()
	return tu
}

func (tu *tunnel) pass(near net.Conn, address string) {
	tu.mutex.Lock()
	defer tu.mutex.Unlock()
	if !tu.isCut {
		if far, err := net.Dial("tcp", address); err == nil {
			tu.conns = append(tu.conns, near, far)
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			return
		}
	}
	_ = near.Close()
}

func (tu *tunnel) setCut(isCut bool) {
	tu.mutex.Lock()
	defer tu.mutex.Unlock()
	tu.isCut = isCut
	for _, conn := range tu.conns {
		_ = conn.Close()
	}
	tu.conns = nil
}

func TestAPageFallsBackToWebSocketAndSurvivesACut(t *testing.T) {
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../cmd/cli/starter"), tickwire.ServerConfig{})
	tunnel := openTunnel(t, server)
	page := openStock(t, tunnel.pageURL+"?name=Ann").awaitGame()
	if got := browsertest.Eval[string](page.Page, "stock.client.transport"); got != "websocket" {
		t.Errorf("without UDP the page plays over %s", got)
	}
	player := browsertest.Eval[float64](page.Page, "stock.client.player")
	page.Wait(`document.querySelector("#controls kbd")`) // The page draws before its modules hear keys.

	tunnel.setCut(true)
	page.WaitText("Reconnecting")
	page.KeyDown("ArrowLeft") // its command waits
	tunnel.setCut(false)
	page.Wait(`document.querySelector("#toast").textContent === "Reconnected" && labelled("Ann").Velocity.x < 0`)
	if got := browsertest.Eval[float64](page.Page, "stock.client.player"); got != player {
		t.Errorf("player %v is back as %v", player, got)
	}
}

func TestAPhonePlaysByTouch(t *testing.T) {
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../cmd/cli/starter"), tickwire.ServerConfig{})
	page := openStock(t, server.PageURL()+"?name=Ann", browsertest.Phone.Emulate()).awaitGame()
	page.Wait(`document.querySelector(".pad .right")`)
	arrow := browsertest.Eval[struct{ X, Y float64 }](page.Page, `document.querySelector(".pad .right").getBoundingClientRect().toJSON()`)
	page.touch("touchStart", arrow.X+10, arrow.Y+10)
	page.Wait(`labelled("Ann").Velocity.x > 0 && labelled("Ann").Velocity.y === 0`)
	page.touch("touchEnd", arrow.X+10, arrow.Y+10)
	page.Wait(`labelled("Ann").Velocity.x === 0`)
	page.touch("touchStart", 200, 400)
	page.touch("touchMove", 200, 300)
	page.Wait(`labelled("Ann").Velocity.y > 0`)
}

func (p stockPage) touch(kind input.DispatchTouchEventType, x, y float64) {
	p.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
		return err
	}))
}

const doorGame = `
Players:OnJoin(function(player)
  local name = player.Player.name
  if not World:First("Position") then
    World:Spawn({ NetComponent = {}, Position = {} })
    return false, "knock again, " .. name
  end
  World:Spawn({ NetComponent = {}, Position = {}, Owner = { player = player }, Shape = { label = name } })
end)`

func TestARefusalAndANameShowAsText(t *testing.T) {
	const name = `<img src=x onerror="window.ran=1">`
	server := serveGame(t, script(doorGame), tickwire.ServerConfig{})
	page := openStock(t, server.PageURL()+"?name="+url.QueryEscape(name))
	page.WaitText("knock again, " + name)
	page.Run(`{
		const { fillText } = CanvasRenderingContext2D.prototype
		CanvasRenderingContext2D.prototype.fillText = function (...args) { window.written = args[0]; fillText.apply(this, args) }
	}`)
	page.Click("#notice-button")
	page.awaitGame().Click("#roster summary")
	page.WaitText(name)
	page.Wait(fmt.Sprintf("written === %q", name))
	if browsertest.Eval[bool](page.Page, `Boolean(window.ran || document.querySelector("img[src=x]"))`) {
		t.Error("the name has become an element")
	}

	page.Run(`document.querySelector("#name").value = "Ann"`)
	page.Click("#rename button")
	page.Click("#join-anew") // The game has no OnRename, so the page asks first.
	page.Wait(`labelled("Ann") && document.querySelector("#players").textContent === "Ann" && location.search === ""`)
}

func TestATokenLeavesTheAddressAndSignsIn(t *testing.T) {
	server := serveGame(t, script(`Players:OnJoin(function(player)
		World:Spawn({ NetComponent = {}, Position = {}, Shape = { label = "is " .. player.Player.identity } })
	end)`), tickwire.ServerConfig{SignIn: func(_ context.Context, attempt signin.Attempt) (string, error) {
		if attempt.Token != "good" {
			return "", errors.New("no such token")
		}
		return "ann", nil
	}})
	page := openStock(t, server.PageURL()+"#token=bad")
	page.WaitText("no such token")
	page.Run(`location.hash = "token=good"`)
	page.Wait(`labelled("is ann") && !location.href.includes("token")`)
}

func TestThePageSaysWhyThereIsNoClient(t *testing.T) {
	const unbuilt = `{
		const { fetch } = window
		window.fetch = url => String(url).includes("client.wasm") ? Promise.resolve(new Response("install Go", { status: 503 })) : fetch(url)
	}`
	server := serveGame(t, script(""), tickwire.ServerConfig{})
	openStock(t, server.PageURL(), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: unbuilt})
		return err
	})).WaitText("install Go")
}
