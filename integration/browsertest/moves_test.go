package browsertest_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
)

const travelGame = `
World:Component("Card", { account = "string" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Position = { x = #Room.Name }, Shape = {} }) end)
Players:OnJoin(function(player)
  if Room.Name == "vault" then return false, "<b>members only" end
  player:Add("Card", { account = Players:GetAccount(player) })
end)
Commands:Define("go", { from = "player", params = { to = "string" }, run = function(params, player) Players:Move(player, params.to) end })
Commands:Define("shut", { from = "player", run = function() Room:SetOpen(false) end })
`

func TestAPageFollowsItsPlayerFromRoomToRoom(t *testing.T) {
	server := serveGame(t, script(travelGame), tickwire.ServerConfig{})
	page := openStock(t, server.PageURL()).awaitGame()
	page.Run(`globalThis.heard = [];
		stock.client.onAdded("Position", (_, { x }) => heard.push("added " + x));
		stock.client.onRemoved("Position", (_, { x }) => heard.push("removed " + x));
		stock.client.onStatus((status) => heard.push(status));
		stock.client.onMove(({ from, to, turnedAway }) => heard.push([from, to, turnedAway].join()));
		stock.client.send("go", { to: "cellar" })`)
	page.Wait(`location.search === "?room=cellar" && stock.stage.showing.scene.figures.map((f) => f.entity.components.Position.x).join() === "6"`)
	testkit.DeepEqual(t, browsertest.Eval[[]string](page.Page, `heard.filter((word) => word !== "moving")`),
		[]string{"added 4", "removed 4", "added 6", "main,cellar,"})
	page.Wait(`heard.includes("moving")`)

	page.Run(`stock.client.send("go", { to: "vault" })`)
	page.WaitText("You were turned away: <b>members only")
	page.Run(`stock.client.send("shut")`)
	page.reload()
	testkit.Equal(t, browsertest.Eval[string](page.Page, "stock.client.room"), "cellar")
	page.Run(`new Promise((done) => (stock.client.onClose(() => done()), stock.client.close()))`) // That gives up the seat.
	page.Reload()
	page.Wait(`location.search === "" && (await import("/stock/main.js")).client.room === "main"`)
}

func TestEachTabIsAGuestOfItsOwnAndStaysThatGuest(t *testing.T) {
	url := serveGame(t, script(travelGame), tickwire.ServerConfig{}).PageURL()
	browser := browsertest.Launch(t, t.TempDir())
	for _, isSecure := range []string{"true", "false"} { // A page over plain HTTP has no locks.
		join := func(page *browsertest.Page) string {
			return browsertest.Eval[string](page, `import("/tickwire.js").then(async ({ connect }) => {
				Object.defineProperty(globalThis, "isSecureContext", { value: `+isSecure+`, configurable: true });
				globalThis.client = await connect();
				return client.entities.get(client.player).components.Card.account;
			})`)
		}
		leave := func(page *browsertest.Page) {
			page.Run(`new Promise((done) => (client.onClose(() => done()), client.close()))`)
		}
		first, second := browser.Open(url+"game"), browser.Open(url+"game")
		ann, bob := join(first), join(second)
		testkit.Equal(t, ann == bob, false)
		leave(first)
		second.Reload()
		testkit.Equal(t, join(second), bob)
		third := browser.Open(url + "game")
		testkit.Equal(t, join(third), ann)
		leave(second)
		leave(third)
	}
}
