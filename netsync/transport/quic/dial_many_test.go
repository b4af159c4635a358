package quic

import (
	"bytes"
	"net"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestConnectionsThatShareASocketKeepTheirOwnFramesAndEnds(t *testing.T) {
	l, dial := listenOnLoopback(t, Config{}), DialMany(transport.Link{})
	var clients, servers [5]transport.Conn
	for i := range clients {
		clients[i], servers[i] = pair(t, l, testkit.Must(dial(t.Context(), urlOf(l))))
	}
	for i, client := range clients {
		frame := bytes.Repeat([]byte{byte(i)}, 100<<10)
		up := inBackground(func() error { return client.WriteFrame(frame) })
		down := inBackground(func() error { return servers[i].WriteFrame(frame) })
		wantFrame(t, servers[i], frame)
		wantFrame(t, client, frame)
		testkit.NoError(t, <-up)
		testkit.NoError(t, <-down)
		client.Abort()
	}
	client, server := pair(t, l, testkit.Must(dial(t.Context(), urlOf(l))))
	testkit.NoError(t, server.WriteFrame([]byte("after all others have gone")))
	wantFrame(t, client, []byte("after all others have gone"))
}

func TestAPoolFillsEachEndpointAndClosesItAfterItsLastUser(t *testing.T) {
	server := listenOnLoopback(t, Config{}).Addr().(*net.UDPAddr)
	pool := newEndpointPool()
	first, releaseFirst, err := pool.take(server)
	testkit.NoError(t, err)
	pool.newest[server.AddrPort()].capacity = 2
	second, releaseSecond, err := pool.take(server)
	testkit.NoError(t, err)
	third, releaseThird, err := pool.take(server)
	testkit.NoError(t, err)
	defer releaseThird()
	if first != second || first == third {
		t.Error("three connections did not take two endpoints that hold two each")
	}
	releaseFirst()
	_, err = second.WriteTo([]byte{0}, server)
	testkit.NoError(t, err)
	releaseSecond()
	if _, err := second.WriteTo([]byte{0}, server); err == nil {
		t.Error("an endpoint without users is still open")
	}
}
