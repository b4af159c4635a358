//go:build unix

package clustertest

import (
	"net/http"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestACommandPostedToAnyNodeReachesItsRoom(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 2)
	p := f.nodes[0].join("main")
	for _, n := range f.nodes { // Go's client follows the redirect, and keeps the token for the same host.
		status := n.ask(http.MethodPost, "/rooms/main/commands/add", http.Header{"Authorization": {"Bearer " + adminToken}}, nil)
		testkit.Equal(t, status, http.StatusOK)
	}
	testkit.Equal(t, p.await("has seen both commands", func(v view) bool { return v.count >= 2 }).count, 2)
}
