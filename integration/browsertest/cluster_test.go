package browsertest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

const clusterGame = `
World:Component("Tally", { n = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Tally = {} }) end)
Commands:Define("add", { from = "player", run = function()
  local tally = World:First("Tally").Tally
  tally.n = tally.n + 1
end })
`

func TestAPageIsSentToItsRoomAndOutlivesTheNodeThatServedIt(t *testing.T) {
	for _, transport := range []string{"webtransport", "websocket"} {
		t.Run(transport, func(t *testing.T) {
			config := tickwire.ServerConfig{Cluster: tickwire.ClusterConfig{NATS: testnats.Start(t).URL()}}
			first, source := serveGame(t, script(clusterGame), config), serveGame(t, script(clusterGame), config)
			// It builds its own client, which could outlast the page's patience.
			source.Handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, source.PageURL()+"wasm_exec.js", nil))
			page := openStock(t, source.PageURL()+"?name=Al&transport="+transport)
			page.Wait(`stock.client.query("Tally").length === 1`)
			add := func(node *testgame.Server, want int) {
				t.Helper()
				page.Run(`stock.client.send("add")`)
				page.Wait(fmt.Sprintf(`stock.client.query("Tally")[0].components.Tally.n === %d`, want))
				if !slices.ContainsFunc(node.Rooms(), func(room tickwire.RoomInfo) bool { return room.Players == 1 }) {
					t.Fatalf("the node's rooms are %+v, want one with the page's player", node.Rooms())
				}
			}
			add(first, 1)
			testkit.NoError(t, source.Stop())
			last := serveGame(t, script(clusterGame), config)                                               // it has never met the page's origin
			page.Run(`new Promise(done => { let left = 30; stock.client.onTick(() => --left || done()) })`) // the page hears of it
			testkit.NoError(t, first.Stop())
			add(last, 2)
		})
	}
}
