package cluster

import (
	"bufio"
	"fmt"
	"net"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// serveVersion greets one client as a NATS server of some version does, and returns its URL.
func serveVersion(t *testing.T, version string) string {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		fmt.Fprintf(conn, "INFO {\"version\": %q, \"max_payload\": 1048576}\r\n", version)
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}()
	return "nats://" + listener.Addr().String()
}

func TestANATSThatLosesSavesInACrashIsRefused(t *testing.T) {
	for _, version := range []string{"2.9.10", "2.9.25", "2.10.7", "2.10.22", "2.10.23-RC.4", "1.4.1"} {
		refused(t, configFor(serveVersion(t, version)), "upgrade every NATS server to 2.10.23 or later")
	}
	for _, version := range []string{"2.10.23", "2.10.100", "2.11.0-preview.2", "2.12.8-fips", "3.0.0"} {
		testkit.Must(configFor(serveVersion(t, version)).connect()).Close()
	}
}
