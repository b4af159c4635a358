package server

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/server/serverconfig"
)

// enter passes an address to the limiter as a value. Nothing is dialed.
func enter(t *testing.T, g *connectionLimiter, address, wantErr string) (leave func()) {
	t.Helper()
	leave, err := g.admit(net.UDPAddrFromAddrPort(netip.MustParseAddrPort(address)))
	if (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
		t.Fatalf("%s: got %v, want %q", address, err, wantErr)
	}
	return leave
}

func TestConnectionsAreCappedByAddressAndInAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newConnectionLimiter(serverconfig.Config{MaxConnections: 4, MaxConnectionsPerAddress: 2, MaxConnectsPerSecond: 100})
		leave := enter(t, g, "192.0.2.1:1", "")
		enter(t, g, "[::ffff:192.0.2.1]:2", "")
		enter(t, g, "192.0.2.1:3", "your address has too many connections: the limit is 2")
		enter(t, g, "[2001:db8::1]:1", "")
		enter(t, g, "[2001:db8::2]:1", "")
		enter(t, g, "[2001:db8::3]:1", "your address has too many")
		enter(t, g, "[2001:db8:1::1]:1", "the server has too many connections: the limit is 4")
		leave()
		time.Sleep(time.Second)
		enter(t, g, "192.0.2.1:3", "")
	})
}

func TestAnAddressThatKeepsConnectingLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newConnectionLimiter(serverconfig.Config{MaxConnections: 4, MaxConnectionsPerAddress: 2, MaxConnectsPerSecond: 2})
		for _, address := range []string{"192.0.2.1:1", "192.0.2.2:1"} {
			enter(t, g, address, "")()
			enter(t, g, address, "")()
			enter(t, g, address, "connects too often")
		}
		enter(t, g, "192.0.2.3:1", "too many clients are connecting")
		time.Sleep(time.Second)
		enter(t, g, "192.0.2.1:1", "")()
		enter(t, g, "192.0.2.1:1", "connects too often")
		enter(t, g, "192.0.2.3:1", "")
	})
}

func TestIdleAddressesAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newConnectionLimiter(serverconfig.Config{MaxConnections: 4, MaxConnectionsPerAddress: 2, MaxConnectsPerSecond: 2})
		for i := range 1000 {
			enter(t, g, fmt.Sprintf("[2001:db8:%x::1]:1", i), "")()
			time.Sleep(time.Second)
		}
		if len(g.sources) > 100 {
			t.Errorf("%d addresses are remembered", len(g.sources))
		}
	})
}
