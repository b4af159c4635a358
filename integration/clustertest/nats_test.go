//go:build unix

package clustertest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// A natsCluster is three NATS servers, whose names are "n" and their place.
type natsCluster struct {
	servers   [3]*process
	addresses [3]string
	routes    []string
	folder    string
}

// shared serves all the tests that leave NATS alone.
var shared struct {
	sync.Mutex
	*natsCluster
}

func sharedNATS(t testing.TB) *natsCluster {
	shared.Lock()
	defer shared.Unlock()
	if shared.natsCluster == nil {
		shared.natsCluster = startNATS(t)
	}
	return shared.natsCluster
}

func stopSharedNATS() {
	if shared.natsCluster != nil {
		shared.stop()
	}
}

func startNATS(t testing.TB) *natsCluster {
	folder, err := os.MkdirTemp("", "clustertest") // it may outlive the test that makes it
	testkit.NoError(t, err)
	c := &natsCluster{folder: folder}
	for _, address := range freeAddresses(t, len(c.servers)) {
		c.routes = append(c.routes, "nats://"+address)
	}
	c.run(t)
	return c
}

// run starts the servers on what their folders hold. They get new addresses for clients.
func (c *natsCluster) run(t testing.TB) {
	for i := range c.servers {
		name := "n" + strconv.Itoa(i)
		// It names no other server to its clients, so that a node has no way around a cut wire.
		c.servers[i] = start(t, "nats", "--name", name, "--addr", "127.0.0.1", "--port", "-1", "--no_advertise",
			"--jetstream", "--store_dir", filepath.Join(c.folder, name),
			"--cluster_name", "test", "--cluster", c.routes[i], "--routes", strings.Join(c.routes, ","))
	}
	defer func() {
		if slices.Contains(c.addresses[:], "") { // a server did not start
			c.stop()
		}
	}()
	for i, s := range c.servers {
		c.addresses[i] = clientAddress(t, s)
	}
	testkit.Await(t, "NATS has a leader", func() bool {
		return slices.ContainsFunc(c.servers[:], func(s *process) bool { return s.stderr.Has("metadata leader") })
	})
}

// clientAddress waits until a NATS server listens.
func clientAddress(t testing.TB, s *process) (address string) {
	testkit.Await(t, "NATS is ready", func() bool { return s.stderr.Has("Listening for client connections") || s.hasEnded() })
	_, rest, _ := strings.Cut(s.stderr.String(), "Listening for client connections on ")
	if _, err := fmt.Sscan(rest, &address); err != nil {
		t.Fatalf("NATS did not start:\n%s", &s.stderr)
	}
	return address
}

// singleNATS runs one server until the test ends. All three addresses are that server's.
func singleNATS(t testing.TB) *natsCluster {
	s := start(t, "nats", "--addr", "127.0.0.1", "--port", "-1", "--jetstream", "--store_dir", t.TempDir())
	t.Cleanup(s.kill)
	address := clientAddress(t, s)
	return &natsCluster{addresses: [3]string{address, address, address}}
}

func freeAddresses(t testing.TB, n int) (addresses []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testkit.NoError(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func (c *natsCluster) url() string { return "nats://" + strings.Join(c.addresses[:], ",nats://") }

func (c *natsCluster) kill() {
	for _, s := range c.servers {
		s.kill()
	}
}

func (c *natsCluster) stop() {
	c.kill()
	_ = os.RemoveAll(c.folder) // it is a temporary one
}
