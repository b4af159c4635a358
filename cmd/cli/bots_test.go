//go:build unix

package cli

import (
	"context"
	"encoding/json"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

func TestBotsPlaySnakeAndReportAsJSON(t *testing.T) {
	_, url := startServer(t)
	var r bots.Report
	err := json.Unmarshal(start(t, "bots", url, "--count", "3", "--duration", "1s", "--rate", "30", "--json").finish(0, "playing"), &r)
	if err != nil || r.Joined != 3 || r.Commands == 0 || r.BytesPerClientPerTick == 0 || r.LatencyP50 == 0 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestInterruptedBotsReportAndLeave(t *testing.T) {
	server, url := startServer(t)
	run := start(t, "bots", url, "--count", "1", "--duration", "1h")
	server.await(server.stderr, "a player has joined")
	run.await(run.stderr, "1 of 1 bot playing")
	if report := string(run.signal(syscall.SIGINT).finish(1, "interrupted")); !strings.Contains(report, "1 of 1 joined, 0 dropped") {
		t.Error(report)
	}
	server.await(server.stderr, "a player has left")
}

// spoiling gives the first batch of each connection a wrong checksum.
type spoiling struct{ *quic.Listener }

func (s spoiling) Accept(ctx context.Context) (transport.Conn, error) {
	conn, err := s.Listener.Accept(ctx)
	return &spoiled{Conn: conn}, err
}

type spoiled struct {
	transport.Conn
	done bool
}

func (s *spoiled) WriteFrame(frame []byte) error {
	if !s.done && wire.TypeOf(frame) == wire.TypeBatch {
		header := wire.Header{HasChecksum: true, Checksum: 12345}
		s.done, frame = true, header.Append(wire.AppendBatch(nil), nil)
	}
	return s.Conn.WriteFrame(frame)
}

func TestAWrongChecksumFailsTheBots(t *testing.T) {
	config := tickwire.ServerConfig{Listener: spoiling{testkit.Must(quic.Listen("127.0.0.1:0", quic.Config{}))}}
	server := testgame.Serve(t, tickwire.New("spoiled"), config)
	if report := string(start(t, "bots", server.URL(), "--count", "1", "--duration", "1s").finish(1, "went wrong")); !strings.Contains(report, "1 wrong") {
		t.Error(report)
	}
}

func TestOnATerminalBotsDrawABarAndClearIt(t *testing.T) {
	var screen strings.Builder
	show, finish := (&app{stderr: &screen, interactive: true}).botProgress(bots.Config{Count: 4, Duration: 10 * time.Second})
	show(bots.Progress{Playing: 2})
	show(bots.Progress{Playing: 4, Elapsed: 6500 * time.Millisecond})
	finish()
	got := screen.String()
	if !strings.Contains(got, "2 of 4 bots") || !strings.Contains(got, "64%") || strings.Contains(got, "\n") || !strings.HasSuffix(got, "\r") {
		t.Errorf("%q", got)
	}
}
