package browsertest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/signin"
)

const seatGame = `
World:Component("Wins", { count = "int" })
Players:OnJoin(function(player)
  player:Add("Wins")
  World:Spawn({ NetComponent = {}, Position = {}, Owner = { player = player } })
end)
Players:OnRename(function(player)
  if player.Player.name == "admin" then return false, "that name is <b>taken" end
end)
Commands:Define("win", { from = "player", run = function(_, player) player.Wins.count = player.Wins.count + 1 end })
`

// reload loads the page again, and waits for the game.
func (p stockPage) reload() {
	p.Reload()
	p.Run(`import("/stock/main.js").then(main => { window.stock = main })`)
	p.awaitGame()
}

// win counts one more win for the page's player, and returns that player's name and wins.
func (p stockPage) win() string {
	return browsertest.Eval[string](p.Page, `stock.client.send("win").then(() => {
		const { Player, Wins } = stock.client.entities.get(stock.client.player).components
		return Player.name + " " + Wins.count
	})`)
}

func (p stockPage) rename(name string) {
	p.Run(fmt.Sprintf(`roster.open = true; document.querySelector("#name").value = %q`, name))
	p.Click("#rename button")
}

func TestATabStaysItsPlayer(t *testing.T) {
	server := serveGame(t, script(seatGame), tickwire.ServerConfig{SignIn: func(_ context.Context, attempt signin.Attempt) (string, error) {
		return attempt.Token, nil
	}})
	tunnel := openTunnel(t, server)
	page := openStock(t, tunnel.pageURL+"?transport=websocket&name=Ann").awaitGame()
	testkit.Equal(t, page.win(), "Ann 1")
	page.reload()
	testkit.Equal(t, page.win(), "Ann 2")

	for _, name := range []string{"Ann", "Bea"} {
		page.rename(name)
		page.Wait(fmt.Sprintf(`!roster.open && players.textContent === %q`, name))
	}
	page.rename("admin")
	page.WaitText("Not renamed: that name is <b>taken")
	testkit.Equal(t, page.win(), "Bea 3")

	// A tab that the page opens starts with a copy of its storage, as a duplicated tab does.
	page.Run(`window.copy = open(location.href); undefined`)
	page.Wait(`stock.client.query("Player").length === 2`)
	page.Run(`copy.close()`)
	testkit.Equal(t, page.win(), "Bea 4")

	// The client gives up after a minute without the server. The page's clocks are put forward to spare the wait.
	tunnel.setCut(true)
	page.WaitText("Reconnecting")
	page.Run(`for (const clock of [performance, Date]) { const now = clock.now.bind(clock); clock.now = () => now() + 120000 }`)
	page.WaitText("Join again")
	tunnel.setCut(false)
	page.Click("#notice-button")
	testkit.Equal(t, page.awaitGame().win(), "Bea 5")

	signedIn := openStock(t, server.PageURL()+"?name=Cy#token=cy").awaitGame()
	testkit.Equal(t, signedIn.win(), "Cy 1")
	signedIn.reload()
	testkit.Equal(t, signedIn.win(), "Cy 2")
}

func TestTheAddressIsAnInvitation(t *testing.T) {
	address := serveGame(t, script(seatGame), tickwire.ServerConfig{}).PageURL()
	ann := openStock(t, address+"?room=MyRoom&name=Ann").awaitGame()
	testkit.Equal(t, browsertest.Eval[string](ann.Page, `stock.client.room + location.search`), "myroom?room=myroom")

	ann.Click("#roster summary")
	ann.Click("#private")
	ann.Wait(`stock.client.room !== "myroom" && notice.hidden`)
	ann.Run(`navigator.clipboard.writeText = async text => { window.copied = text }`)
	ann.Click("#invite button")
	ann.WaitText("The invitation is copied")
	invitation := browsertest.Eval[string](ann.Page, "copied")
	room := strings.TrimPrefix(invitation, address+"?room=")
	testkit.Equal(t, len(room), 16)
	testkit.Equal(t, browsertest.Eval[string](ann.Page, "location.href"), invitation)

	friend := browsertest.Open(t, invitation)
	ann.Wait(`stock.client.query("Player").length === 2`)
	testkit.Equal(t, ann.players()[1] == "Ann", false)
	friend.Go(address + "example/?room=" + room)
	friend.WaitText("Room " + room)
	ann.Run(`history.back()`)
	ann.Wait(`stock.client.room === "myroom" && notice.hidden`)

	friend.Go(address + "?room=*")
	friend.Wait(`notice.hidden && location.search === ""`)
	friend.Go(address + "?room=no+such+name")
	friend.WaitText(`"no such name" is no room's name`)
	friend.Click("#notice-button")
	friend.Wait(`notice.hidden && location.search === ""`)
}
