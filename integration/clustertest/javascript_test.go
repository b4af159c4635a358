//go:build unix

package clustertest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// The JavaScript tests start their own servers. They run from here since this binary can be a server, and has NATS at hand.
func TestTheJavaScriptClient(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs Node: ", err)
	}
	t.Parallel()
	self, err := os.Executable()
	testkit.NoError(t, err)
	for _, file := range []string{"connection.test.js", "client.test.js", "sidecar.test.js", "session.test.js"} {
		// The flag gives Node 20 a WebSocket, so that nothing has to be installed.
		node := exec.CommandContext(t.Context(), "node", "--experimental-websocket", "../../js/test/"+file)
		node.Env = append(os.Environ(), nodeVariable+"=1", "TICKWIRE="+self, "NATS="+sharedNATS(t).url())
		if said, err := node.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", file, err, said)
		}
	}
}
