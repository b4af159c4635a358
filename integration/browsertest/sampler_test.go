package browsertest_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

// samplerGame has a box far away, for the sampler's camera.
const samplerGame = `
World:OnStart(function()
  World:Spawn({ NetComponent = {}, Position = { x = 100, y = 0 }, Shape = { kind = "box", size = 10, color = "#00ffff" } })
end)`

// silence is a wav file of 256 samples.
var silence = "RIFF\x24\x01\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00" +
	"data\x00\x01\x00\x00" + strings.Repeat("\x80", 256)

var speakGerman = chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
	_, err := cdp.Call(ctx, target, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: "de-AT"})
	return err
})

// samplerFolder returns testdata/sampler with its media. half.png is white on the left, and clear on the right.
func samplerFolder(t *testing.T) string {
	dir, half := t.TempDir(), image.NewNRGBA(image.Rect(0, 0, 40, 40))
	draw.Draw(half, image.Rect(0, 0, 20, 40), image.NewUniform(color.White), image.Point{}, draw.Src)
	var picture bytes.Buffer
	if err := png.Encode(&picture, half); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS("testdata/sampler")); err != nil {
		t.Fatal(err)
	}
	return fillFolder(t, dir, map[string]string{"images/half.png": picture.String(), "sounds/beep.wav": silence, "sounds/broken.ogg": "no sound"})
}

func fillFolder(t *testing.T, dir string, files map[string]string) string {
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (p modulesPage) loadFolder(dir string) {
	p.t.Helper()
	p.Do(chromedp.SetUploadFiles(chromedp.CSS(`.tw-modules [type="file"]`), []string{dir}))
}

// TestAModuleFromAFolder takes one page through its steps, since a page is slow to load.
func TestAModuleFromAFolder(t *testing.T) {
	server := serveGame(t, script(samplerGame), tickwire.ServerConfig{})
	p := modulesPage{openStock(t, server.PageURL(), speakGerman), t}
	p.Wait(`stock.client.sidecar.ready.then(() => true)`)
	p.Click(".tw-toggle")
	p.loadFolder(fillFolder(t, t.TempDir(), map[string]string{"module.json": `{"Name": "bad"}`, "scripts/main.lua": "\nif"}))
	p.awaitText(".tw-modules > .tw-trouble", "scripts/main.lua:2")
	p.loadFolder(samplerFolder(t))
	p.awaitText(".tw-card", "running")

	p.awaitLine("sounds/broken.ogg cannot be decoded")
	p.checkDrawing()
	p.checkTextStaysText()
	p.checkSettings()
	p.checkControls()
	p.checkTyping()
	p.checkSounds()
	p.checkFullStorage()
	p.checkWithoutAnimationFrames()

	p.checkSavedAtOnce(`Object.defineProperty(document, "hidden", {value: true}); document.dispatchEvent(new Event("visibilitychange"))`)
	beeps := p.checkSavedAtOnce(`dispatchEvent(new Event("pagehide"))`)
	p.Wait(`!document.querySelector(".tw-window")`) // the client has closed
	p.Reload()
	p.awaitLine(fmt.Sprintf("after %d beeps", beeps))
	p.awaitLine("config true 9 0,1 1 5")
	p.Click(".tw-toggle")
	p.Click(".tw-reset")
	p.awaitLine("config false 3 1,0 0 1")
	p.Click(".tw-remove")
	p.Wait(`!document.querySelector(".tw-card, .tw-window") && await new Promise(done => {
		indexedDB.open("tickwire").onsuccess = ({ target: { result: database } }) => {
			database.transaction("folders").objectStore("folders").count().onsuccess = ({ target }) => done(target.result === 0)
			database.close()
		}
	})`)
}

func (p modulesPage) checkDrawing() {
	p.Screenshot("modules-sampler")
	for point, rgb := range map[string]string{
		"25, 120":  "255,0,0",     // the tint
		"55, 120":  "0,255,0",     // through the texture's clear half
		"90, 110":  "0,255,255",   // the camera's picture
		"160, 103": "255,255,0",   // the ring
		"160, 120": "0,0,255",     // its hole
		"130, 190": "255,255,255", // in the window
		"150, 190": "0,0,255",     // cut off at its edge
	} {
		p.awaitColor(point+", 1, 1", rgb)
	}
	p.Wait(`document.querySelector('[data-name="image"] img').naturalWidth === 40`)
	p.Wait(`document.querySelector('[data-name="map"] canvas').getContext("2d").getImageData(16, 16, 1, 1).data.join() === "0,255,255,255"`)
}

func (p modulesPage) checkTextStaysText() {
	p.awaitLine("Guten Tag <img src=x onerror=alert(3)>")
	for _, text := range []string{"<img src=x onerror=alert(1)>", "<b>1</b>", "<script>", "<i>Loud</i>", "<u>right</u>", "<h1>Form</h1>", "<b>said</b>"} {
		p.awaitText(".tw-host", text)
	}
	if n := browsertest.Eval[int](p.Page, `document.querySelectorAll('.tw-host :is(b, i, u, h1, script, [src="x"])').length`); n > 0 {
		p.t.Errorf("a module's text has made %d elements", n)
	}
}

func (p modulesPage) checkSettings() {
	p.Click(`[data-key="loud"] input`)
	p.awaitLine("config true 3 1,0 0 1")
	p.set(`[data-key="count"] [type="number"]`, "50")
	p.Wait(`document.querySelector('[data-key="count"] [type="number"]').value === "9"`)
	p.set(`[data-key="tint"] [type="color"]`, "#0000ff")
	p.set(`[data-key="side"] select`, "<u>right</u>")
	p.Click(`[data-key="parts"] [aria-label="legs"]`)
	p.awaitLine("config true 9 0,1 1 5")
	p.awaitColor("25, 120, 1, 1", "0,0,255")
}

func (p modulesPage) checkControls() {
	p.Run(`window.kept = []; addEventListener("keydown", e => e.defaultPrevented && kept.push(e.code))`)
	p.ClickAt(600, 300)
	p.awaitLine("down at 600,300")
	p.awaitLine("let go")
	p.Run(`document.querySelector(".tw-console").replaceChildren()`)
	p.KeyDown("ArrowUp")
	p.awaitLine("down at")
	p.Run(`dispatchEvent(new Event("blur"))`)
	p.awaitLine("let go")
	p.Run(`dispatchEvent(new KeyboardEvent("keydown", {code: "KeyR", key: "r", ctrlKey: true, cancelable: true}))`)
	if kept := browsertest.Eval[[]string](p.Page, "kept"); !slices.Equal(kept, []string{"ArrowUp"}) {
		p.t.Errorf("the keys %q were kept from the browser", kept)
	}
}

// checkTyping types and scrolls in a window that changes in every frame.
func (p modulesPage) checkTyping() {
	p.Run(`document.querySelector('[data-name="list"]').scrollTop = 30`)
	p.Click(`[data-name="field"] input`)
	for i, code := range []string{"KeyB", "KeyO", "KeyB"} {
		p.Press(code)
		p.awaitText(`[data-name="echo"]`, "</b> "+"bob"[:i+1])
	}
	p.Wait(`document.querySelector('[data-name="list"]').scrollTop === 30 && !document.querySelector(".tw-console").textContent.includes("beep ")`)
	p.Press("Escape")
}

func (p modulesPage) checkSounds() {
	p.Run(`window.heard = []
		const connect = AudioNode.prototype.connect
		AudioNode.prototype.connect = function (next) {
			heard.push((this.playbackRate ?? this.gain ?? this.pan).value)
			return connect.call(this, next)
		}`)
	p.Press("KeyB")
	p.Wait(`heard.length === 6`)
	if heard := fmt.Sprintf("%.3g", browsertest.Eval[[]float32](p.Page, "heard")); heard != "[2 0.5 0 1 0.25 1]" {
		p.t.Errorf("the pitch, volume and pan of the two sounds are %s", heard)
	}
}

func (p modulesPage) checkFullStorage() {
	p.Wait(`Object.keys(localStorage).some(key => key.startsWith("tickwire/storage/"))`)
	p.Run(`window.forget = prefix => Object.keys(localStorage).filter(key => key.startsWith(prefix)).forEach(key => localStorage.removeItem(key))
		forget("tickwire/storage/")
		for (let size = 1 << 22; size >= 1; size >>= 1) {
			try { localStorage.setItem("filler" + size, "x".repeat(size)) } catch {}
		}`)
	p.Press("KeyB")
	p.awaitLine("Storage is not saved: the browser's storage for this site is full")
	p.Run(`forget("filler")`)
}

func (p modulesPage) checkWithoutAnimationFrames() {
	const frames = `Number(document.querySelector('[data-name="frames"]').textContent)`
	p.Run(`new Promise(stopped => window.requestAnimationFrame = stopped)`)
	p.Wait(fmt.Sprintf("%s > %d", frames, browsertest.Eval[int](p.Page, frames)+2))
	p.Run(`for (let i = 0; i < 600; i++) stock.stage.host.print("line " + i)`)
	p.Wait(`document.querySelector(".tw-console").firstChild.textContent === "line 100"`)
}

// checkSavedAtOnce beeps until a beep has not been saved, since one may be due to be saved
// anyway. On a slow machine a handler takes several frames. It returns the last beep's number.
func (p modulesPage) checkSavedAtOnce(leave string) int {
	beeps := browsertest.Eval[int](p.Page, `(() => {
		const { host } = stock.stage, stored = () => JSON.stringify(localStorage)
		const lastBeep = () => Number([...document.querySelector(".tw-console").textContent.matchAll(/beep (\d+)/g)].at(-1)?.[1] ?? 0)
		let before
		do {
			const earlier = lastBeep()
			before = stored()
			for (const isDown of [true, false]) { host.press("<Keyboard>/b", isDown); host.frame() }
			for (let frames = 0; frames < 1000 && lastBeep() === earlier; frames++) host.frame()
		} while (stored() !== before);
		`+leave+`
		return stored() === before ? 0 : lastBeep()
	})()`)
	if beeps == 0 {
		p.t.Errorf("Storage is not saved by %s", leave)
	}
	return beeps
}
