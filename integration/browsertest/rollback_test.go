package browsertest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestAPageSaysWhatARollbackHasUndone(t *testing.T) {
	game := script(`
		World:OnStart(function() World:Spawn({ NetComponent = {}, Position = {}, Shape = {} }) end)
		Commands:Define("buy", { from = "player", params = { item = "string" }, run = function() end })`)
	data := t.TempDir()
	server := serveGame(t, game, tickwire.ServerConfig{Data: data})
	page := openStock(t, openTunnel(t, server).pageURL).awaitGame()
	page.Wait(`(stock.client.onRollback((rollback) => (globalThis.heard = JSON.stringify(rollback))),
		stock.client.send("buy", { item: "<b>lamp" }).then(() => (globalThis.bought = true)), true)`)
	page.Wait(`globalThis.bought`)
	testkit.NoError(t, server.Stop())
	if err := os.RemoveAll(data + "/room-main"); err != nil {
		t.Fatal(err)
	}
	serveGame(t, game, tickwire.ServerConfig{Data: data, Listen: strings.Trim(strings.TrimPrefix(server.PageURL(), "http://"), "/")})
	page.WaitText("The room has started anew. That undid 1 of your commands: buy.")
	const want = `{"tick":0,"undone":[{"command":"buy","params":{"item":"<b>lamp"}}],"incomplete":false}`
	if got := browsertest.Eval[string](page.Page, "heard"); got != want {
		t.Errorf("the module heard %s, want %s", got, want)
	}
}
