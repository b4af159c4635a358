package browsertest_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// modulesPage is the stock client, seen as a host of modules.
type modulesPage struct {
	stockPage
	t *testing.T
}

func (p modulesPage) awaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelector(%q).textContent.includes(%q)`, selector, text))
}

func (p modulesPage) awaitLine(text string) {
	p.t.Helper()
	p.awaitText(".tw-console", text)
}

// awaitColor waits until a rectangle of the canvas has a pixel of a color such as "255,0,0".
func (p modulesPage) awaitColor(rectangle, rgb string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelector("#world").getContext("2d").getImageData(%s).data
		.some((_, i, all) => i %% 4 === 0 && all.subarray(i, i + 3).join() === %q)`, rectangle, rgb))
}

// set edits a control whose picker or menu is the system's, and out of a test's reach.
func (p modulesPage) set(selector, value string) {
	p.t.Helper()
	p.Run(fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value))
}

func TestTheArenasAimHelperIsPickedToggledAndRemembered(t *testing.T) {
	const (
		card    = `.tw-card[data-name="aim-helper"]`
		state   = `.tw-window [data-name="state"]`
		caption = "540, 672, 200, 24"
	)
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../examples/arena"), tickwire.ServerConfig{})
	p := modulesPage{openStock(t, server.PageURL()).awaitGame(), t}
	p.Click(".tw-toggle")
	p.Click(card + " .tw-start")
	p.awaitText(state, "is off")
	p.awaitColor(caption, "128,255,128")
	p.awaitText(card, "Text color")
	p.Screenshot("modules-panel-desktop")
	p.Click(".tw-toggle")

	p.Press("KeyV")
	p.awaitText(state, "is on")
	p.Click(`.tw-window [data-name="toggle"]`)
	p.awaitText(state, "is off")
	p.Press("KeyV")
	p.awaitText(state, "is on")
	p.Screenshot("modules-arena-desktop")

	p.set(card+` [type="color"]`, "#ff00ff")
	p.awaitColor(caption, "255,0,255")
	p.Reload()
	p.awaitText(state, "is on")
	p.awaitColor(caption, "255,0,255")

	p.Resize(browsertest.Phone)
	p.Wait(`document.querySelector("#world").width === innerWidth * devicePixelRatio`)
	p.Screenshot("modules-arena-phone")
	p.Click(".tw-toggle")
	p.awaitText(card, "running")
	p.Wait(`[...document.querySelectorAll(".tw-window, .tw-sheet, .tw-sheet *")].map(e => e.getBoundingClientRect())
		.every(box => box.left >= 0 && box.right <= innerWidth)`)
	p.Wait(`[...document.querySelectorAll(".tw-window, .tw-sheet, .tw-modules")].every(e => e.getBoundingClientRect().bottom <= innerHeight)`) // the list scrolls
	p.Screenshot("modules-panel-phone")

	p.Click(card + " .tw-remove")
	p.awaitText(card, "offered")
	p.Wait(`!document.querySelector(".tw-window") && !localStorage["tickwire/modules/arena"].includes("reflex")`)
}
