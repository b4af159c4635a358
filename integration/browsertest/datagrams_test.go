package browsertest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/netsync/transport"
)

// countDatagrams counts the datagrams that the page's WebTransport sessions read and write.
const countDatagrams = `window.datagrams = { read: 0, write: 0 }
window.WebTransport = class extends WebTransport {
	constructor(...args) {
		super(...args)
		for (const [stream, open, method] of [[this.datagrams.readable, "getReader", "read"], [this.datagrams.writable, "getWriter", "write"]]) {
			const real = stream[open]()
			const counting = { get desiredSize() { return real.desiredSize } }
			counting[method] = (...args) => real[method](...args).then((result) => (datagrams[method]++, result))
			stream[open] = () => counting
		}
	}
}`

func TestAPagePlaysOverALossyLinkWithDatagramsOnlyOnWebTransport(t *testing.T) {
	link := transport.Link{Lag: 40 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.1, Seed: 1}
	server := serveGame(t, script(crateGame), tickwire.ServerConfig{Link: link})
	page := browsertest.Open(t, server.PageURL()+"healthz")
	for i, name := range []string{"websocket", "webtransport"} {
		page.Run(countDatagrams + "; undefined")
		got := browsertest.Eval[struct{ X, Fastest, Read, Write float64 }](page, fmt.Sprintf(`import("/tickwire.js").then(async ({ connect }) => {
			const client = await connect({ transport: %q }), times = []
			for (let n = 0; n < 30; n++) {
				const start = performance.now()
				await client.send("push", { by: 1 })
				times.push(performance.now() - start)
			}
			const [crate] = client.query("Crate", "Position")
			client.close()
			return { x: crate.components.Position.x, fastest: Math.min(...times), ...datagrams }
		})`, name))
		if has := name == "webtransport"; int(got.X) != 31+30*i || got.Fastest < 29 || got.Read > 0 != has || got.Write > 0 != has {
			t.Errorf("%s: %+v", name, got)
		}
		page.Reload()
	}
}
