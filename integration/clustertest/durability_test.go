//go:build unix

package clustertest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

// enter returns the store of a node that has no server around it.
func enter(t testing.TB, servers *natsCluster, name string) *cluster.Node {
	node, err := cluster.Open(testkit.Context(t), cluster.Options{Config: cluster.Config{NATS: servers.url(), Name: name, Lease: testkit.Patience}, QuotaBytes: 1 << 30, Logger: slog.Default()})
	testkit.NoError(t, err)
	t.Cleanup(func() { node.Close() })
	testkit.NoError(t, node.Join(testkit.Context(t), "node:1", "game"))
	return node
}

// A savedRoom remembers the last save that its store has confirmed.
type savedRoom struct {
	t     *testing.T
	name  string
	noise *mathrand.ChaCha8 // which does not compress
	lock  saves.Lock
	last  []byte
}

func newSavedRooms(t *testing.T, node *cluster.Node, count int) (rooms []*savedRoom) {
	for i := range count {
		room := &savedRoom{t: t, name: fmt.Sprint("room", i), noise: mathrand.NewChaCha8([32]byte{byte(i)})}
		room.restore(node)
		rooms = append(rooms, room)
	}
	return rooms
}

// save may be called from any goroutine.
func (r *savedRoom) save(size int) {
	r.last = make([]byte, size)
	_, _ = r.noise.Read(r.last) // it never fails
	if err := r.lock.Write(testkit.Context(r.t), r.last); err != nil {
		r.t.Errorf("saving %s: %v", r.name, err)
	}
}

func (r *savedRoom) stop() { testkit.NoError(r.t, r.lock.Release(testkit.Context(r.t), true)) }

// restore fails unless the room gets its last save. The one before it will not do.
func (r *savedRoom) restore(node *cluster.Node) {
	r.t.Helper()
	lock, save, err := node.Lock(testkit.Context(r.t), r.name)
	testkit.NoError(r.t, err)
	if r.lock = lock; !bytes.Equal(save.Body, r.last) {
		r.t.Fatalf("%s is restored with %d bytes that are not its last save", r.name, len(save.Body))
	}
}

// leader returns the NATS server that leads a stream, or nothing during an election.
func (f *fleet) leader(name string) string {
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Second)
	defer cancel()
	stream, err := f.js.Stream(ctx, name)
	if err != nil {
		return ""
	}
	return stream.CachedInfo().Cluster.Leader
}

// changeLeader has the leader of a stream step down while work runs.
func (f *fleet) changeLeader(stream string, work func()) {
	var before string
	testkit.Await(f.t, stream+" has a leader", func() bool { before = f.leader(stream); return before != "" })
	testkit.Await(f.t, stream+" has another leader", func() bool {
		now := f.leader(stream)
		if now == before { // it has not been asked yet, or has been elected again
			testkit.NoError(f.t, f.js.Conn().Publish("$JS.API.STREAM.LEADER.STEPDOWN."+stream, nil))
			work()
		}
		return now != before && now != ""
	})
}

func TestChangesOfLeaderDuringSavesLoseNoRoom(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), 0, 0)
	node := enter(t, f.nats, f.name)
	rooms := newSavedRooms(t, node, 4)
	for range *elections {
		f.changeLeader("OBJ_"+f.name+"-saves", func() {
			var saving sync.WaitGroup
			for _, room := range rooms {
				saving.Go(func() { room.save(600_000) })
			}
			saving.Wait()
		})
		for _, room := range rooms {
			room.stop()
			room.restore(node)
		}
	}
}

// NATS 2.9.10 fails this test: it replays the purge of one save as a purge of them all.
func TestStoppedRoomsOutlastACrashOfEveryNATSServer(t *testing.T) {
	t.Parallel()
	servers, name := startNATS(t), rand.Text()
	t.Cleanup(servers.stop)
	node := enter(t, servers, name)
	rooms := newSavedRooms(t, node, 4)
	for _, room := range rooms {
		for range 5 {
			room.save(20_000)
		}
		room.stop()
	}
	node.Close()
	servers.kill()
	servers.run(t)
	node = enter(t, servers, name)
	for _, room := range rooms {
		room.restore(node)
	}
}

// NATS 2.9.10 fails this test: it goes on counting purged bytes against its limit.
func TestOldSavesGiveTheirSpaceBack(t *testing.T) {
	t.Parallel()
	servers := startNATS(t)
	t.Cleanup(servers.stop)
	f := newFleet(t, servers, 0, 0)
	room := newSavedRooms(t, enter(t, servers, f.name), 1)[0]
	const size, replicas, kept = 100_000, 3, 2
	for range 20 {
		room.save(size)
	}
	testkit.Await(t, "NATS counts only the saves that are kept", func() bool {
		account, err := f.js.AccountInfo(t.Context())
		return err == nil && account.Store >= size && account.Store < (kept+1)*replicas*size
	})
}

// NATS 2.10 lets a single server's stream ask for three replicas, and does not load it after a restart.
func TestASingleNATSServerIsAskedForOneReplica(t *testing.T) {
	t.Parallel()
	f := newFleet(t, singleNATS(t), 0, 0)
	enter(t, f.nats, f.name)
	streams := 0
	for info := range f.js.ListStreams(t.Context()).Info() {
		if streams++; info.Config.Replicas != 1 {
			t.Errorf("%s asks for %d replicas", info.Config.Name, info.Config.Replicas)
		}
	}
	if streams != 5 {
		t.Errorf("there are %d streams, want 5", streams)
	}
}
