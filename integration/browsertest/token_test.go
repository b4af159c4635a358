package browsertest_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/integration/browsertest"
)

// dialed answers with the address that a dial would open, or with why it opens none. Nothing leaves the page.
const dialed = `window.dialed = async (page, node, hasToken) => {
	const { Dialer } = await import("/js/src/dial.js")
	return new Promise(done => {
		window.WebSocket = class { constructor(url) { done(url) } }
		new Dialer(new URL(page), "websocket", hasToken).dial(node, { ended: done })
	})
}`

func TestATokenFollowsToAnotherNodeOnlyOverHTTPS(t *testing.T) {
	page := browsertest.OpenSources(t)
	page.Run(dialed)
	for arguments, want := range map[string]string{
		`"http://localhost", "node.invalid:7", true`:  "only over HTTPS",
		`"http://localhost", "node.invalid:7", false`: "ws://node.invalid:7/play",
		`"http://localhost", "127.0.0.1:7", true`:     "ws://127.0.0.1:7/play",
		`"https://localhost", "node.invalid:7", true`: "wss://node.invalid:7/play",
	} {
		if got := browsertest.Eval[string](page, "dialed("+arguments+")"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}
}
