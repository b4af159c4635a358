package quic_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestSendDatagramDoesNotWaitForADeadLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		listener := testkit.Must(network.Listen())
		defer listener.Close()
		line := network.NewLine(transport.Link{Lag: 100 * time.Millisecond})
		client := testkit.Must(line.Dial(t.Context(), transport.URL{Host: listener.Addr().String(), Pin: listener.Pin()}))
		defer client.Abort()
		server := testkit.Must(listener.Accept(t.Context())).(transport.DatagramConn)
		defer server.Abort()

		line.Cut(transport.Down, time.Second)
		start := time.Now()
		for range 1000 {
			server.SendDatagram(make([]byte, 1000))
			synctest.Wait()
		}
		testkit.Equal(t, time.Since(start), 0)
		if time.Sleep(5 * time.Second); server.Lost() == 0 {
			t.Error("no packet counts as lost")
		}
	})
}
