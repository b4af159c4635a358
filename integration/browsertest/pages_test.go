package browsertest_test

import (
	"image"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func TestThePageIsServed(t *testing.T) {
	server := browsertest.Serve(t, tickwire.New("served"), tickwire.ServerConfig{})
	page := browsertest.Open(t, server.PageURL())
	if status := browsertest.Eval[int](page, `performance.getEntriesByType("navigation")[0].responseStatus`); status != 200 {
		t.Errorf("the page has the status %d", status)
	}
	page.Wait(`WebAssembly.compileStreaming(fetch("client.wasm"))`)
}

func TestAnImageCannotRunScript(t *testing.T) {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><script>document.documentElement.id = "ran"</script></svg>`
	game := testgame.LoadFS(t, fstest.MapFS{"game.lua": {}, "images/sly.svg": {Data: []byte(svg)}}, "sly")
	server := browsertest.Serve(t, game, tickwire.ServerConfig{})
	page := browsertest.Open(t, server.PageURL()+"images/sly.svg")
	if got := browsertest.Eval[string](page, `document.documentElement.tagName + "#" + document.documentElement.id`); got != "svg#" {
		t.Errorf("opened by itself, the image is %q", got)
	}
	page.Go(server.PageURL() + "game")
	page.Run(`window.picture = new Image(); picture.src = "images/sly.svg"; picture.decode()`)
	if width := browsertest.Eval[int](page, "picture.naturalWidth"); width != 7 {
		t.Errorf("in a page, the image is %d wide", width)
	}
}

func TestTheHarnessDrivesWindowsAndHearsFaults(t *testing.T) {
	server := browsertest.Serve(t, tickwire.New("harness"), tickwire.ServerConfig{})
	first := browsertest.Open(t, server.PageURL()+"game")
	second := browsertest.Open(t, server.PageURL()+"game", browsertest.Phone.Emulate())
	first.Run(`window.heard = []; onkeydown = onkeyup = onclick = e => heard.push(e.type + " " + (e.code ?? e.clientX))`)
	first.Press("ArrowUp")
	first.ClickAt(300, 200)
	if heard := browsertest.Eval[[]string](first, "heard"); !slices.Equal(heard, []string{"keydown ArrowUp", "keyup ArrowUp", "click 300"}) {
		t.Errorf("the page heard %q", heard)
	}
	for page, want := range map[*browsertest.Page]image.Point{first: {1280, 720}, second: {780, 1688}} {
		if got := page.Screenshot("harness").Bounds().Size(); got != want {
			t.Errorf("a screenshot measures %v, want %v", got, want)
		}
	}
	first.Run(`new Promise(done => { onerror = () => setTimeout(done); setTimeout(() => { throw new Error("on purpose") }) })`)
	first.Run(`new Promise(done => {
		document.onsecuritypolicyviolation = done
		document.body.append(Object.assign(document.createElement("script"), { textContent: "0" }))
	})`)
	if faults := first.TakeFaults(); len(faults) != 2 || !strings.Contains(faults[0], "on purpose") || !strings.Contains(faults[1], "script-src") {
		t.Errorf("got the faults %q", faults)
	}
}
