package cluster

import (
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/tickets"
)

func TestOneNodeTakesATicketDespiteLostAnswersAndStaleReads(t *testing.T) {
	config, ctx, id := newCluster(t), testkit.Context(t), tickets.NewID()
	a, b := open(t, config), open(t, config)
	flaky := &flakyBucket{KeyValue: b.tickets}
	b.tickets = flaky
	take := func(n *Node, room string, want bool) func() {
		t.Helper()
		isTaken, giveBack, err := tickets.Register{Ledger: n}.Take(ctx, id, room)
		testkit.NoError(t, err)
		testkit.Equal(t, isTaken, want)
		return func() { testkit.NoError(t, giveBack(ctx)) }
	}
	flaky.losses.Store(1)
	giveBack := take(b, "cellar", true)
	take(a, "attic", false)
	giveBack()

	take(a, "attic", true)
	flaky.stale = []jetstream.KeyValueEntry{nil}
	take(b, "cellar", false)
	take(b, "attic", true)
}
