package browsertest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

// sayNonsense takes the answer of /connect and a server's address, and sends each transport a frame that is no Hello.
// Its value is what came back up to an orderly end, or "failed".
const sayNonsense = `(async (server) => {
	const nonsense = Uint8Array.of(1, 99), address = new URL(server), text = (parts) => new Blob(parts).text();
	const webSocket = new Promise((resolve, reject) => {
		const socket = new WebSocket("ws://" + address.host + "/play"), parts = [];
		socket.onopen = () => socket.send(nonsense);
		socket.onmessage = (event) => parts.push(event.data);
		socket.onclose = (event) => event.wasClean ? resolve(text(parts)) : reject();
	});
	const webTransport = async () => {
		const session = new WebTransport("https://127.0.0.1:" + address.port + "/play", { serverCertificateHashes:
			%s.certificateHashes.map((hash) => ({ algorithm: "sha-256", value: Uint8Array.from(atob(hash), (c) => c.charCodeAt(0)) })) });
		session.closed.catch(() => {});
		await session.ready;
		const stream = await session.createBidirectionalStream();
		await stream.writable.getWriter().write(Uint8Array.of(0, ...nonsense));
		return new Response(stream.readable).text().finally(() => session.close());
	};
	return Promise.all([webSocket, webTransport()].map((answer) => answer.catch(() => "failed")));
})(%q)`

func TestChromiumHearsARefusalOnBothTransportsUnlessItsPageIsForeign(t *testing.T) {
	server := browsertest.Serve(t, tickwire.New("dialed"), tickwire.ServerConfig{})
	other := browsertest.Serve(t, tickwire.New("other"), tickwire.ServerConfig{})
	page := browsertest.Open(t, strings.Replace(server.PageURL(), "127.0.0.1", "localhost", 1)+"healthz")
	script := fmt.Sprintf(sayNonsense, browsertest.Eval[string](page, `fetch("/connect").then((answer) => answer.text())`), server.PageURL())
	if got := browsertest.Eval[[]string](page, script); got[0] != got[1] || !strings.Contains(got[0], "it has type 99") {
		t.Errorf("the server's own page heard %q", got)
	}
	page.Go(other.PageURL() + "healthz")
	if got := browsertest.Eval[[]string](page, script); got[0] != "failed" || got[1] != "failed" {
		t.Errorf("a foreign page heard %q", got)
	}
}
