//go:build unix

package clustertest

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

func TestAKilledNodesPlayersComeBackToTheirRoom(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), shortLease(), 1)
	doomed := f.nodes[0]
	// "main" is restored by the nodes themselves, and any other room when a client asks.
	players := []*player{doomed.join("main").keepAdding(), doomed.join("attic").keepAdding()}
	f.add()
	f.add()
	players = append(players, f.nodes[1].join("main").keepAdding(), f.nodes[2].join("attic").keepAdding())
	var saved []int
	for _, p := range players {
		saved = append(saved, p.awaitMore(5).count)
	}
	f.awaitSave("main", "attic")
	if *measure { // the worst moment is just before the next save
		f.awaitSave("attic")
		players[1].await("has played on", afterTicks(players[1], 2*tickRate-6))
	}

	killedAt := time.Now()
	doomed.kill()
	for i, p := range players {
		v := p.awaitReturn(killedAt)
		if v.restoredCount < saved[i] {
			t.Errorf("%s is back with the count %d, and %d was saved", p.room, v.restoredCount, saved[i])
		}
		p.awaitMore(5)
		if *measure {
			away, lost := v.restoredAt.Sub(killedAt), time.Duration(v.lostTicks)*time.Second/tickRate
			if t.Logf("%s: back after %.1f s, with %.1f s of play lost", p.room, away.Seconds(), lost.Seconds()); away > 20*time.Second || lost > 5*time.Second {
				t.Error("the targets are 20 s and 5 s")
			}
		}
	}
	f.host("main")
	f.host("attic")
}

func TestAThawedNodeCommitsNothing(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), shortLease(), 3)
	p := f.nodes[0].join("attic")
	stale := p.add(5).count
	f.awaitSave("attic")
	frozen, frozenAt := f.host("attic"), time.Now()
	frozen.setFrozen(true)
	p.awaitReturn(frozenAt)
	fresh := p.add(stale + 5).count

	// With the room at rest, no later save could cover up a stale one.
	p.leave()
	f.host("attic").stop()
	f.awaitRest("attic")
	before := f.record("attic")
	frozen.setFrozen(false)
	frozen.awaitLog("the room stops here")
	frozen.awaitLog("the node has a new lease")
	if after := f.record("attic"); after != before || len(f.hosts("attic")) > 0 {
		t.Errorf("the room's record has changed from %+v to %+v, or it still runs", before, after)
	}
	if got := frozen.join("attic").now().count; got != fresh {
		t.Errorf("the count is %d, want %d; the frozen node had %d", got, fresh, stale)
	}
}

func (f *fleet) awaitRest(room string) {
	f.t.Helper()
	testkit.Await(f.t, "no node holds "+room, func() bool { return f.record(room).Claim == "" })
}

func TestPlayOutlastsANATSServer(t *testing.T) {
	t.Parallel()
	servers := startNATS(t)
	t.Cleanup(servers.stop)
	f := newFleet(t, servers, cluster.DefaultLease, 3)
	var players []*player
	claims := map[string]string{}
	for i, room := range []string{"main", "attic", "cellar"} {
		players = append(players, f.nodes[i].join(room).keepAdding())
		claims[room] = f.record(room).Claim
	}

	servers.servers[f.leaderOfLeases()].kill()
	outplayed := afterTicks(players[0], int(f.lease.Seconds()+1)*tickRate) // a lease that is not renewed
	f.awaitSave("main", "attic", "cellar")
	players[0].await("has outplayed the lease", outplayed)
	for _, p := range players {
		if f.record(p.room).Claim != claims[p.room] {
			t.Errorf("%s has moved", p.room)
		}
		if wantExactCount(t, p); *measure && p.now().resumes > 0 {
			t.Errorf("the player in %s has lost its connection", p.room)
		}
	}
	f.nodes[0].join("new").add(1)
}

func afterTicks(p *player, ticks int) func(view) bool {
	last := p.now().tick + uint64(ticks)
	return func(v view) bool { return v.tick >= last }
}

// leaderOfLeases returns the NATS server whose loss hurts most.
func (f *fleet) leaderOfLeases() int {
	stream, err := f.js.Stream(f.t.Context(), "KV_"+f.name+"-nodes")
	testkit.NoError(f.t, err)
	leader, err := strconv.Atoi(strings.TrimPrefix(stream.CachedInfo().Cluster.Leader, "n"))
	testkit.NoError(f.t, err)
	return leader
}

func TestRestartingEveryNodeLosesNoCommand(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 3)
	players := map[string][]*player{}
	var all []*player
	for _, room := range []string{"main", "attic", "cellar"} {
		for _, n := range f.nodes {
			p := n.join(room).keepAdding()
			players[room], all = append(players[room], p), append(all, p)
		}
	}
	var longest time.Duration
	for _, n := range slices.Clone(f.nodes) {
		stoppedAt := time.Now()
		n.stop()
		for _, p := range all {
			longest = max(longest, p.awaitMore(10).restoredAt.Sub(stoppedAt))
		}
		f.add("--listen", n.url.Host)
	}
	commands := 0
	for room, inRoom := range players {
		if commands += wantExactCount(t, inRoom...); inRoom[0].now().resumes == 0 {
			t.Errorf("%s has never moved", room)
		}
	}
	if *measure {
		t.Logf("%d commands; the longest handover took %.1f s", commands, longest.Seconds())
	}
}

func TestANodeWithoutNATSStopsItsRoomsAndRejoins(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), shortLease(), 0)
	wire := testnats.NewWire(t, f.nats.addresses[0])
	lonely := f.add("--nats", wire.URL())
	p := lonely.join("attic")
	f.add()
	f.add()
	count := p.add(5).count
	f.awaitSave("attic")

	cutAt := time.Now()
	wire.SetCut(true)
	testkit.Await(t, "the node has no rooms", func() bool { return !lonely.isHealthy() && len(get[[]any](lonely, "/rooms")) == 0 })
	if v := p.awaitReturn(cutAt); v.count != count || f.host("attic") == lonely {
		t.Errorf("the count is %d, want %d, on another node", v.count, count)
	}
	_, err := lonely.tryJoin("attic")
	if refusal, is := errors.AsType[*client.ServerError](err); !is || refusal.Code != client.CodeSuspended {
		t.Errorf("got %v, want to be told to ask another node", err)
	}

	wire.SetCut(false)
	testkit.Await(t, "the node is healthy", lonely.isHealthy)
	f.awaitRoster()
	if got := lonely.join("attic").now().count; got != count {
		t.Errorf("by way of the node that was away, the count is %d, want %d", got, count)
	}
}

func TestAPausedRoomIsSavedAndRunsOnAfterAHandover(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 3)
	host, p := f.nodes[0], f.nodes[1].join("main").keepAdding()
	p.awaitMore(5)
	pause := func(n *node) int {
		return n.ask(http.MethodPost, "/inspector/api/rooms/main/pause", http.Header{"Authorization": {"Bearer " + adminToken}}, nil)
	}
	if elsewhere, here := pause(f.nodes[1]), pause(host); elsewhere != http.StatusNotFound || here >= http.StatusBadRequest {
		t.Fatalf("pausing gives %d on another node, and %d on the room's", elsewhere, here)
	}
	if f.awaitSave("main"); !host.isHealthy() || f.host("main") != host {
		t.Error("the pause has cost the node its health or its room")
	}
	stoppedAt := time.Now()
	host.stop()
	p.awaitReturn(stoppedAt)
	p.awaitMore(5)
	wantExactCount(t, p)
}
