package browsertest_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
)

const menuScript = `
local root = UI:BuildFromUxml("menu.uxml", "menu", "Menu", "BottomMiddle", "0px", "20px")
local box, list = root:GetChild("box"), root:GetChild("list")
root:ScheduleAnimation({ duration = 0.1, onUpdate = function(t) box.style.translate = Vector3.new(0, 4 * t, 0) end })
box:OnMouseEnter(function() print("entered a box " .. box.width .. " wide") end)
box:OnMouseLeave(function() print("left") end)
box:OnPointerDown(function()
  for i = 1, 20 do list:Add(UI:CreateLabel(i)) end
end)
list:EnableAutoScroll()
list:OnClick(function() print("scrolled", list:ScrollByDelta(1), list:ScrollByDelta(-1e6)) end)
Scheduler:OnFrame(function() box.text = UI.IsConsoleVisible and "console" or "game" end)`

func TestAModulesElementsAreStyledMeasuredAndScrolled(t *testing.T) {
	game := script("")
	for name, text := range map[string]string{
		"module.json":      `{"Name": "menu"}`,
		"scripts/main.lua": menuScript,
		"ui/menu.uxml":     `<UXML><Style src="menu.uss"/><Label name="box"/><Label name="ghost" text="boo"/><ScrollView name="list"/></UXML>`,
		"ui/menu.uss": `#list { width: 200px; height: 60px } #ghost { visibility: hidden }
			#box { width: 50%; font-size: 150%; border-width: 3px; border-color: red blue; border-left-color: lime }`,
	} {
		game["modules/menu/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	p := modulesPage{openStock(t, serveGame(t, game, tickwire.ServerConfig{}).PageURL()), t}
	awaitStyle := func(name, property, want string) {
		p.Wait(fmt.Sprintf(`(e => e && getComputedStyle(e)[%q] === %q)(document.querySelector(%q))`, property, want, named(name)))
	}
	awaitStyle("box", "borderColor", "rgb(255, 0, 0) rgb(0, 0, 255) rgb(255, 0, 0) rgb(0, 255, 0)")
	awaitStyle("box", "fontSize", "21px")
	awaitStyle("box", "translate", "0px 4px")
	awaitStyle("ghost", "visibility", "hidden")
	p.Wait(`(box => box.left + box.right === innerWidth && box.bottom === innerHeight - 20)(document.querySelector(".tw-window").getBoundingClientRect())`)

	list := fmt.Sprintf("document.querySelector(%q)", named("list"))
	p.Click(named("box"))
	p.awaitLine("entered a box 100 wide")
	p.Wait(list + ".scrollTop > 200")
	p.Screenshot("modules-elements")
	p.Click(named("list"))
	p.awaitLine("left")
	p.awaitLine("scrolled\tfalse\ttrue")
	p.Wait(list + ".scrollTop === 0")

	p.awaitText(named("box"), "game")
	p.Click(".tw-toggle")
	p.Click(`.tw-sheet [role="tab"]:nth-child(2)`)
	p.awaitText(named("box"), "console")
}
