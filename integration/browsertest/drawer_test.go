package browsertest_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

const (
	ownCard   = `.tw-card[data-name="own"]`
	gamesCard = `.tw-card[data-name="offered"]`
	redDot    = `document.querySelector(".tw-troubled")`
	// ownMain opens a panel where the guide puts its own, and does not start with a count of 7.
	ownMain = `assert(Config.count ~= 7, "unlucky")
		UI:BuildFromUxml("ui/panel.uxml", "panel", "Panel", "TopRight", "10px", "96px")
		local go, look = InputActions:FindAction("Go"), InputActions:FindAction("Look")
		go:OnPerformed(function() print("go " .. go:ReadValue()) end)
		go:OnCanceled(function() print("halt") end)
		look:OnPerformed(function() print(("look %.1f %.1f"):format(look:ReadVector2().x, look:ReadVector2().y)) end)
		print("working with " .. Config.count)`
)

// loadOwn loads a version of the player's Reflex module.
func (p modulesPage) loadOwn(main, server string) {
	p.t.Helper()
	p.Run(`document.querySelector(".tw-console").replaceChildren()`)
	p.loadFolder(fillFolder(p.t, p.t.TempDir(), map[string]string{
		"module.json": `{"Name": "own", "IsReflex": true}`, "scripts/main.lua": main, "scripts/server.lua": server,
		"config.json":   `[{"key": "count", "type": "number", "value": 1}]`,
		"ui/panel.uxml": `<UXML><Label text="The guide's panel" /></UXML>`,
		"inputs.json": `{"Actions": [{"Name": "Look", "Binding": "<Gamepad>/rightStick"},
			{"Name": "Go", "Bindings": ["<Keyboard>/w", "<Keyboard>/tab", "<Gamepad>/dpad/up", "<Gamepad>/rightTrigger"]}]}`,
	}))
}

func (p modulesPage) awaitState(card, state string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelector(%q).dataset.state === %q`, card, state))
}

// awaitLineOnce waits for a line, and clears the console for the next.
func (p modulesPage) awaitLineOnce(text string) {
	p.t.Helper()
	p.awaitLine(text)
	p.Run(`document.querySelector(".tw-console").replaceChildren()`)
}

// TestAnAuthorsRoundOfEdits takes one page through its steps, since a page is slow to load.
func TestAnAuthorsRoundOfEdits(t *testing.T) {
	files := script(samplerGame)
	for path, text := range map[string]string{
		"game.json":                          `{"uploads": "any"}`,
		"modules/offered/module.json":        `{"Name": "offered", "IsReflex": true}`,
		"modules/offered/scripts/main.lua":   "",
		"modules/offered/scripts/server.lua": "",
	} {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	p := modulesPage{openStock(t, serveGame(t, files, tickwire.ServerConfig{}).PageURL()), t}
	p.Wait(`stock.client`)
	p.Click(".tw-toggle")
	p.awaitState(gamesCard, "offered")

	p.checkEndlessTopLevels()
	p.checkTheDrawer()
	p.checkAKeyHeldOverALoad()
	p.checkAGamepad()
	p.checkThatWhatRanIsKept()

	p.loadOwn("", `local kept = {} Scheduler:OnTick(function() kept[#kept + 1] = ("x"):rep(200000) .. #kept end)`)
	p.awaitText(ownCard, "not enough memory")
	p.Wait(redDot)
}

func (p modulesPage) checkEndlessTopLevels() {
	p.loadOwn("\nwhile true do end", "")
	p.awaitText(ownCard, "[scripts/main.lua:2]: the top level has not ended")
	p.loadOwn("", "\n\nwhile true do end")
	p.awaitText(ownCard, "[scripts/server.lua:3]: the top level has not ended")
	p.Wait(redDot)
	p.loadOwn(ownMain, "")
	p.awaitState(ownCard, "running")
	p.Wait("!" + redDot)
}

func (p modulesPage) checkTheDrawer() {
	for _, size := range []browsertest.Size{browsertest.Phone, browsertest.Desktop} {
		p.Resize(size)
		p.Wait(fmt.Sprintf(`(([panel, sheet]) => innerWidth === %d && panel.left >= 0 && (panel.right <= sheet.left || panel.bottom <= sheet.top))(
			[".tw-window", ".tw-sheet"].map(name => document.querySelector(name).getBoundingClientRect()))`, size.Width))
		p.Screenshot(fmt.Sprint("drawer-", size.Width))
	}
	p.Press("Escape")
	p.Wait(`document.querySelector(".tw-sheet").hidden`)
	p.Click(".tw-toggle")
	p.Press("Tab")
	p.Wait(`document.activeElement.matches(".tw-sheet *")`)
	p.Press("Escape")
	p.Wait(`document.querySelector(".tw-sheet").hidden && document.activeElement === document.body`)
	p.Click(".tw-toggle")
}

func (p modulesPage) checkAKeyHeldOverALoad() {
	p.KeyDown("KeyW")
	p.awaitLine("go 1")
	p.loadOwn(ownMain, "")
	p.awaitLine("working")
	p.KeyUp("KeyW")
	p.awaitLineOnce("halt")
}

// checkAGamepad stands in for the device, since a browser cannot be made to emulate one.
func (p modulesPage) checkAGamepad() {
	p.Run(`window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) }
		window.pads = [null, { mapping: "", axes: [0, 0, -1, 0], buttons: [] }, pad]
		navigator.getGamepads = () => pads
		dispatchEvent(new Event("gamepadconnected"))`)
	for _, step := range [][2]string{
		{`pad.axes = [0, 0, 0.6, -0.8]`, "look 0.6 0.8"},
		{`pad.buttons[12].pressed = true`, "go 1"},
		{`pad.buttons[12].pressed = false`, "halt"},
		{`pad.buttons[7].value = 0.8`, "go 0.76"},
		{`pads.pop()`, "halt"},
	} {
		p.Run(step[0])
		p.awaitLineOnce(step[1])
	}
}

func (p modulesPage) checkThatWhatRanIsKept() {
	const count = ownCard + ` [type="number"]`
	p.set(count, "2")
	p.awaitLine("working with 2")
	p.set(count, "7")
	p.awaitText(ownCard, "unlucky")
	p.Wait(fmt.Sprintf(`document.querySelector(%q).value === "2"`, count))
	p.loadOwn(`print("broken")`, `error("boom")`)
	p.awaitText(ownCard, "boom")

	p.Click(gamesCard + " .tw-start")
	p.awaitState(gamesCard, "running")
	p.Wait("!" + redDot + ` && localStorage["tickwire/modules/test"].includes("offered")`)
	p.Reload()
	p.Click(".tw-toggle")
	p.awaitState(gamesCard, "running")
	p.awaitState(ownCard, "stopped")
	p.Click(ownCard + " .tw-start")
	p.awaitLine("working with 2")
}
