//go:build unix

package clustertest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	adminToken = "the-cluster-tests-admin-token"
	tickRate   = 30
)

// shortLease is for the tests that wait for a lease to end.
func shortLease() time.Duration {
	if *measure || race.Enabled {
		return cluster.DefaultLease
	}
	return 6 * time.Second
}

// longLease is for the others. With the race detector, NATS can stall for longer than the default.
func longLease() time.Duration {
	if race.Enabled {
		return time.Minute
	}
	return cluster.DefaultLease
}

// A fleet is the nodes of one cluster.
type fleet struct {
	t     *testing.T
	nats  *natsCluster
	js    jetstream.JetStream
	name  string
	lease time.Duration
	nodes []*node
}

// newFleet starts nodes one after another, so the first has the room "main".
func newFleet(t *testing.T, servers *natsCluster, lease time.Duration, nodes int) *fleet {
	conn, err := nats.Connect(servers.url(), nats.MaxReconnects(-1), nats.Timeout(testkit.Patience))
	testkit.NoError(t, err)
	t.Cleanup(conn.Close)
	f := &fleet{t: t, nats: servers, name: rand.Text(), lease: lease}
	f.js, err = jetstream.New(conn)
	testkit.NoError(t, err)
	for range nodes {
		f.add()
	}
	return f
}

// add takes flags that override the fleet's.
func (f *fleet) add(flags ...string) *node {
	n := f.launch("testdata/counter", flags...).awaitURL()
	f.nodes = append(f.nodes, n)
	f.awaitRoster()
	return n
}

func (f *fleet) launch(game string, flags ...string) *node {
	n := &node{t: f.t, process: start(f.t, "node", append([]string{
		"serve", game, "--listen", "127.0.0.1:0", "--nats", f.nats.url(), "--cluster", f.name, "--lease", f.lease.String(),
	}, flags...)...)}
	f.t.Cleanup(func() {
		if n.kill(); f.t.Failed() || n.stderr.Has("DATA RACE") {
			f.t.Errorf("the node at %s has logged:\n%s", n.url.Host, &n.stderr)
		}
	})
	return n
}

// awaitRoster waits until the running nodes know each other.
func (f *fleet) awaitRoster() {
	for _, n := range f.running() {
		for _, other := range f.running() {
			n.awaitLoad(other, func(saves.Load) bool { return true })
		}
	}
}

func (f *fleet) running() []*node {
	return slices.DeleteFunc(slices.Clone(f.nodes), func(n *node) bool { return n.isFrozen || n.hasEnded() })
}

// hosts returns the nodes that say that they run a room.
func (f *fleet) hosts(room string) []*node {
	return slices.DeleteFunc(f.running(), func(n *node) bool {
		return !slices.ContainsFunc(get[[]rooms.Info](n, "/rooms"), func(info rooms.Info) bool { return info.Name == room })
	})
}

func (f *fleet) host(room string) *node {
	f.t.Helper()
	var hosts []*node
	testkit.Await(f.t, "one node runs "+room, func() bool { hosts = f.hosts(room); return len(hosts) == 1 })
	return hosts[0]
}

// A record is a room's entry in the directory.
type record struct {
	Claim string
	Save  struct{ Name string }
}

func (f *fleet) record(room string) (r record) {
	f.t.Helper()
	testkit.Await(f.t, "NATS has a record of "+room, func() bool {
		ctx, cancel := context.WithTimeout(f.t.Context(), 2*time.Second)
		defer cancel()
		bucket, err := f.js.KeyValue(ctx, f.name+"-rooms")
		if err != nil {
			return false
		}
		entry, err := bucket.Get(ctx, "room."+room)
		return err == nil && json.Unmarshal(entry.Value(), &r) == nil
	})
	return r
}

// awaitSave returns once the rooms' present states are committed. That takes two saves,
// since one may have begun already.
func (f *fleet) awaitSave(names ...string) {
	f.t.Helper()
	seen := map[string][]string{}
	testkit.Await(f.t, "the rooms are saved", func() bool {
		for _, room := range names {
			if save := f.record(room).Save.Name; !slices.Contains(seen[room], save) {
				seen[room] = append(seen[room], save)
			}
		}
		return !slices.ContainsFunc(names, func(room string) bool { return len(seen[room]) <= 2 })
	})
}

// A node is one life of a Tickwire server.
type node struct {
	*process
	t        *testing.T
	url      transport.URL
	isFrozen bool
}

func (n *node) awaitURL() *node {
	n.t.Helper()
	testkit.Await(n.t, "the node listens", func() bool { return n.stdout.Has("\n") || n.hasEnded() })
	line, _, _ := strings.Cut(n.stdout.String(), "\n")
	var err error
	n.url, err = transport.ParseURL(line)
	testkit.NoError(n.t, err)
	return n
}

func (n *node) awaitLog(text string) {
	n.t.Helper()
	testkit.Await(n.t, "the node logs "+text, func() bool { return n.stderr.Has(text) })
}

// awaitLoad waits for what this node knows of another.
func (n *node) awaitLoad(of *node, isSo func(saves.Load) bool) {
	n.t.Helper()
	testkit.Await(n.t, "the node has heard from "+of.url.Host, func() bool {
		return slices.ContainsFunc(get[[]saves.Node](n, "/nodes"), func(heard saves.Node) bool { return heard.Address == of.url.Host && isSo(heard.Load) })
	})
}

func (n *node) awaitStatus(want int) {
	n.t.Helper()
	testkit.Await(n.t, "the node has ended", n.hasEnded)
	if got := n.command.ProcessState.ExitCode(); got != want {
		n.t.Fatalf("the node's status is %d, want %d", got, want)
	}
}

func (n *node) stop() {
	n.t.Helper()
	testkit.NoError(n.t, n.command.Process.Signal(syscall.SIGTERM))
	n.awaitStatus(0)
}

func (n *node) setFrozen(isFrozen bool) {
	signal := syscall.SIGCONT
	if n.isFrozen = isFrozen; isFrozen {
		signal = syscall.SIGSTOP
	}
	testkit.NoError(n.t, n.command.Process.Signal(signal))
}

// ask returns a route's status, and decodes its answer unless into is nil.
func (n *node) ask(method, path string, header http.Header, into any) int {
	n.t.Helper()
	ctx, cancel := context.WithTimeout(n.t.Context(), testkit.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://"+n.url.Host+path, nil)
	testkit.NoError(n.t, err)
	request.Header, request.Close = header, true
	response, err := http.DefaultClient.Do(request)
	testkit.NoError(n.t, err)
	defer response.Body.Close()
	if into != nil {
		testkit.NoError(n.t, json.NewDecoder(response.Body).Decode(into))
	}
	return response.StatusCode
}

func get[T any](n *node, path string) (answer T) {
	n.t.Helper()
	n.ask(http.MethodGet, path, http.Header{"Authorization": {"Bearer " + adminToken}}, &answer)
	return answer
}

func (n *node) isHealthy() bool {
	return n.ask(http.MethodGet, "/healthz", http.Header{}, nil) == http.StatusOK
}
