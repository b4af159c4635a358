package netsync_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// dial serves one end of a pipe, and sends frames into the other. A goroutine that
// outlives the test fails it, through synctest.
func (g *game) dial(frames ...[]byte) transport.Conn {
	client, server := transport.Pipe()
	go func() {
		if request, err := netsync.ReadRequest(server); err == nil {
			g.Replicator.Lobby.Open(request).Serve(server)
		}
	}()
	go func() {
		for _, frame := range frames {
			if client.WriteFrame(frame) != nil {
				return
			}
		}
	}()
	return client
}

// run steps in virtual time, so that the connections' goroutines keep up.
func (g *game) run(ticks int) {
	for range ticks {
		time.Sleep(time.Second / 30)
		g.Step(1)
	}
	synctest.Wait()
}

func (g *game) lastWord(conn transport.Conn) (farewell wire.Close) {
	for {
		frame, err := conn.ReadFrame(wire.MaxServerFrameBytes)
		testkit.NoError(g.T, err)
		if wire.TypeOf(frame) == wire.TypeClose {
			farewell, err = wire.ParseClose(frame)
			testkit.NoError(g.T, err)
			return farewell
		}
	}
}

func sayings(n uint64) [][]byte {
	frames := [][]byte{wire.Hello{}.Append(nil)}
	for i := range n {
		frames = append(frames, wire.Command{Sequence: i + 1, Name: "say", Params: map[string]any{"n": 1.0}}.Append(nil))
	}
	return frames
}

func TestServeEndsEachConnectionWithItsReason(t *testing.T) {
	hello := wire.Hello{}.Append(nil)
	for reason, c := range map[string]struct {
		code   wire.CloseCode
		frames [][]byte
	}{
		"version 9":          {wire.CloseVersion, [][]byte{{byte(wire.TypeHello), 9}}},
		"type 3":             {wire.CloseMalformed, [][]byte{wire.Ack{}.Append(nil)}},
		"control characters": {wire.CloseRefused, [][]byte{wire.Hello{Name: "a\nb"}.Append(nil)}},
		"64 characters":      {wire.CloseRefused, [][]byte{wire.Hello{Name: strings.Repeat("é", 65)}.Append(nil)}},
		"frame too large":    {wire.CloseMalformed, [][]byte{make([]byte, wire.MaxHelloBytes+wire.MaxTicketBytes+1)}},
		"too large":          {wire.CloseMalformed, [][]byte{hello, make([]byte, 1<<20)}},
		"you have left":      {wire.CloseLeft, [][]byte{hello, {byte(wire.TypeGoodbye)}}},
		"game over":          {wire.CloseShutdown, [][]byte{hello}},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := plainGame(t)
			conn := g.dial(c.frames...)
			defer conn.Abort()
			g.run(4)
			g.Replicator.Close("game over")
			if got := g.lastWord(conn); got.Code != c.code || !strings.Contains(got.Reason, reason) {
				t.Errorf("got %v, want %v and %q", got, c.code, reason)
			}
		})
	}
}

func TestServeSpreadsAFloodOverTicksAndLosesNoCommandToAHangUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, systems.Config{}, netsync.Config{Limits: wire.Limits{CommandBurst: 5000}})
		conn := g.dial(sayings(2000)...)
		synctest.Wait()
		testkit.NoError(t, conn.Close())
		g.run(2)
		testkit.DeepEqual(t, len(g.said), 512)
		g.run(5)
		testkit.DeepEqual(t, []int{len(g.said), int(g.stats.Clients.Load())}, []int{2000, 0})
	})
}

func TestServeLetsGoOfAClientThatStopsReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, systems.Config{}, netsync.Config{StuckAfter: time.Second})
		g.crowd("crowd", 20_000) // more than a pipe holds
		g.dial(sayings(0)...)
		g.run(120) // a snapshot of this size earns the most time that there is, five seconds in all
		testkit.DeepEqual(t, g.stats.DroppedClients.Load(), 0)
		g.run(120)
		testkit.DeepEqual(t, g.stats.DroppedClients.Load(), 1)
	})
}
