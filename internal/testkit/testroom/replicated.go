package testroom

import (
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Replicated is a room with a replicator and clients. After each tick of Step the clients
// read their frames, and every replica that is current must equal its player's view.
type Replicated struct {
	*Room
	Replicator *netsync.Replicator
	// Peers are the clients that read their frames.
	Peers []*stepclient.Peer
}

// Replicate attaches a replicator to a room.
func Replicate(room *Room, config netsync.Config) *Replicated {
	r := &Replicated{Room: room, Replicator: netsync.New(room.Room, config)}
	room.AfterTick = r.syncPeers
	return r
}

func (r *Replicated) syncPeers() {
	r.T.Helper()
	for _, p := range r.Peers {
		testkit.NoError(r.T, p.Sync())
		if r.IsCurrent(p) {
			testkit.NoError(r.T, stepclient.Compare(r.Room.Room, p.Player(), p.Replica))
		}
	}
}

// Connect adds a client, which the next tick admits.
func (r *Replicated) Connect(request netsync.Request) *stepclient.Peer {
	p := stepclient.Join(r.Replicator, request)
	r.Wake(p)
	return p
}

// Stall makes a client stop reading, until Wake.
func (r *Replicated) Stall(p *stepclient.Peer) {
	r.Peers = slices.DeleteFunc(r.Peers, func(other *stepclient.Peer) bool { return other == p })
}

// Wake makes a client read its frames after each tick.
func (r *Replicated) Wake(p *stepclient.Peer) { r.Peers = append(r.Peers, p) }

// IsCurrent reports whether a client is connected and has the whole of the last tick.
func (r *Replicated) IsCurrent(p *stepclient.Peer) bool {
	return p.Closed == nil && p.Current && p.Tick() == r.Now().Number
}

// Settle steps until a client is current, and returns how many ticks that took.
func (r *Replicated) Settle(p *stepclient.Peer) (ticks int) {
	r.T.Helper()
	for ; !r.IsCurrent(p); ticks++ {
		if ticks == 100 {
			r.T.Fatalf("the client is still at tick %d of %d; closed: %v", p.Tick(), r.Now().Number, p.Closed)
		}
		r.Step(1)
	}
	return ticks
}

// ResumeRequest returns the request with which a client comes back as its earlier player.
func ResumeRequest(t testing.TB, earlier *stepclient.Peer) netsync.Request {
	t.Helper()
	return RequestOf(t, wire.Hello{Resume: earlier.Welcome.Resume, Answered: earlier.Answered, Epoch: earlier.Welcome.Epoch})
}

// RequestOf returns the request that a server makes of a hello.
func RequestOf(t testing.TB, hello wire.Hello) netsync.Request {
	t.Helper()
	client, server := transport.Pipe()
	testkit.NoError(t, client.WriteFrame(hello.Append(nil)))
	request, err := netsync.ReadRequest(server)
	testkit.NoError(t, err)
	return request
}
