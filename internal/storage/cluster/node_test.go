package cluster

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

func TestTheFirstNodeSetsTheIdentityAndTheLease(t *testing.T) {
	config := newCluster(t)
	for i, key := range []string{"first", "second"} {
		config.Lease = time.Duration(i+1) * time.Minute
		n := open(t, config)
		got, err := n.Identity(testkit.Context(t), func() ([]byte, error) { return []byte(key), nil })
		testkit.NoError(t, err)
		testkit.Equal(t, string(got), "first")
		testkit.Equal(t, n.lease, time.Minute)
	}
}

func TestAnotherGameWaitsForTheLastNodeToStop(t *testing.T) {
	config := newCluster(t)
	a := join(t, config, "a:1")
	testkit.ErrorContains(t, open(t, config).Join(testkit.Context(t), "b:1", "another"), "the node at a:1 runs a different game")
	testkit.Await(t, "a is the only living node", func() bool { return len(a.membership.living()) == 1 })
	testkit.Equal(t, fmt.Sprint(a.Addresses()), "[a:1]")
	a.Close()
	testkit.NoError(t, open(t, config).Join(testkit.Context(t), "b:1", "another"))
}

func TestASilentNodeLetsGoBeforeAnotherTakesOver(t *testing.T) {
	t.Parallel()
	server := testnats.Start(t)
	wire := testnats.NewWire(t, string(server))
	config := configFor(wire.URL())
	config.Lease = 2 * time.Second
	a := join(t, config, "a:1")
	b := join(t, configFor(server.URL()), "b:1")
	c := take(t, a, "attic", "", false)
	write(t, c, "one")

	wire.SetCut(true)
	testkit.Await(t, "b has the room", func() bool { return refusal(t, b, "attic") == nil })
	testkit.ErrorIs(t, a.Health(), saves.ErrUnavailable)
	testkit.ErrorIs(t, refusal(t, a, "cellar"), saves.ErrUnavailable)
	testkit.ErrorIs(t, c.Write(testkit.Context(t), []byte("stale")), errLeaseLost)
	testkit.Equal(t, len(a.Nodes()) > 0, true)

	wire.SetCut(false)
	testkit.Await(t, "a is healthy again", func() bool { return a.Health() == nil })
	testkit.ErrorIs(t, context.Cause(c.Held()), errLeaseLost)
}

func place(t *testing.T, n *Node, room string, wasSent bool) string {
	t.Helper()
	address, err := n.Place(testkit.Context(t), room, wasSent)
	testkit.NoError(t, err)
	return address
}

// report returns once another node has heard it.
func report(t *testing.T, from, to *Node, load saves.Load) {
	t.Helper()
	from.Report(load)
	testkit.Await(t, "the other node has heard the report", func() bool {
		return slices.ContainsFunc(to.Nodes(), func(heard saves.Node) bool {
			return reflect.DeepEqual(heard, saves.Node{Address: from.heartbeat().Address, Load: load})
		})
	})
}

func TestClientsAreSentToTheRoomOrToTheLeastLoad(t *testing.T) {
	config := newCluster(t)
	a, b, c := join(t, config, "a:1"), join(t, config, "b:1"), join(t, config, "c:1")
	a.Report(saves.Load{Rooms: 1, Players: 9})
	c.Report(saves.Load{Full: true})
	report(t, b, a, saves.Load{Rooms: 1, Players: 5})
	report(t, c, a, saves.Load{Full: true})
	testkit.Equal(t, place(t, a, "attic", false), "b:1")
	testkit.Equal(t, place(t, a, "attic", true), "")
	take(t, c, "attic", "", false)
	testkit.Equal(t, place(t, a, "attic", true), "c:1")
	testkit.Equal(t, place(t, c, "attic", false), "")

	report(t, c, a, saves.Load{Rooms: 50, HasSeat: true})
	testkit.Equal(t, a.PlaceAny("main"), "c:1")
	testkit.Equal(t, a.PlaceAny("duel") == "c:1", false)
	report(t, c, a, saves.Load{Rooms: 50, KindsWithSeat: []string{"duel"}})
	testkit.Equal(t, a.PlaceAny("duel"), "c:1")
	testkit.Equal(t, a.PlaceAny("main") == "c:1", false)
	report(t, b, a, saves.Load{Leaving: true})
	testkit.Equal(t, place(t, a, "cellar", false), "")

	report(t, c, a, saves.Load{Leaving: true})
	soon, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := a.Place(soon, "attic", false)
	testkit.ErrorIs(t, err, saves.ErrUnavailable)
}

func TestABurstOfNewRoomsIsSpread(t *testing.T) {
	config := newCluster(t)
	config.Lease = time.Hour // so that no report comes between
	join(t, config, "b:1")
	join(t, config, "c:1")
	a := join(t, config, "a:1")
	a.Report(saves.Load{Players: 3})
	var got []string
	for range 5 {
		got = append(got, place(t, a, "attic", false))
	}
	testkit.Equal(t, fmt.Sprintf("%q", got), `["b:1" "c:1" "b:1" "c:1" ""]`)
}

func TestAnAddressIsKeptForADay(t *testing.T) {
	config := newCluster(t)
	join(t, config, "[::1]:1").Close()
	b := join(t, config, "b:1")
	testkit.Equal(t, len(b.Nodes()), 1)
	testkit.Equal(t, fmt.Sprint(b.membership.book.list(time.Now().Add(23*time.Hour))), "[[::1]:1 b:1]")
	testkit.Equal(t, len(b.membership.book.list(time.Now().Add(26*time.Hour))), 0)
}

// A renewal is what a watch or a read delivers.
type renewal struct {
	jetstream.KeyValueEntry
	id       string
	revision uint64
	at       time.Time
}

func (r renewal) Key() string        { return r.id }
func (r renewal) Value() []byte      { return heartbeat{Address: r.id}.encode() }
func (r renewal) Revision() uint64   { return r.revision }
func (r renewal) Created() time.Time { return r.at }

func TestADeadNodesLastRenewalIsNoSignOfLife(t *testing.T) {
	r := &membership{lease: 14 * time.Hour, members: map[string]member{}}
	last := renewal{id: "dead", revision: 1}
	testkit.Equal(t, r.isAnswering(r.note(last)), true)
	for i, later := range []time.Duration{r.silence(), r.lease + time.Second} {
		testkit.Equal(t, r.isAnswering(r.note(renewal{id: "living", revision: uint64(2 + i), at: last.at.Add(later)})), true)
		testkit.Equal(t, r.isAnswering(r.note(last)), false)
	}
	testkit.Equal(t, len(r.living()), 1)
}
