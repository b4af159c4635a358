package cluster

import (
	"log/slog"
	"testing"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

func configFor(url string) Options {
	return Options{Config: Config{NATS: url, Name: "test"}, QuotaBytes: 1 << 30, Logger: slog.New(slog.DiscardHandler)}
}

// newCluster returns the settings of a cluster on a NATS server of its own.
func newCluster(t *testing.T) Options {
	t.Parallel()
	return configFor(testnats.Start(t).URL())
}

func open(t testing.TB, config Options) *Node {
	t.Helper()
	n, err := Open(testkit.Context(t), config)
	testkit.NoError(t, err)
	t.Cleanup(func() { n.Close() })
	return n
}

func join(t testing.TB, config Options, address string) *Node {
	t.Helper()
	n := open(t, config)
	testkit.NoError(t, n.Join(testkit.Context(t), address, "game"))
	return n
}

// take locks a room, and checks what it has left behind.
func take(t testing.TB, n *Node, room, body string, final bool) saves.Lock {
	t.Helper()
	c, save, err := n.Lock(testkit.Context(t), room)
	testkit.NoError(t, err)
	testkit.Equal(t, string(save.Body), body)
	testkit.Equal(t, save.Final, final)
	return c
}

func write(t testing.TB, c saves.Lock, body string) {
	t.Helper()
	testkit.NoError(t, c.Write(testkit.Context(t), []byte(body)))
}

func refusal(t testing.TB, n *Node, room string) error {
	_, _, err := n.Lock(testkit.Context(t), room)
	return err
}

// messages counts what a stream holds. A small save is two.
func messages(t testing.TB, n *Node, stream string) int {
	t.Helper()
	s, err := n.saveBucket.js.Stream(testkit.Context(t), stream)
	testkit.NoError(t, err)
	return int(s.CachedInfo().State.Msgs)
}
