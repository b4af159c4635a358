//go:build unix

package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestANodeAdvertisesItsAddressAndTakesAnUpgradedGame(t *testing.T) {
	nats := testnats.Start(t, "authorization { user: game, password: hunter2 }").URL()
	t.Setenv("NATS_USER", "game")
	t.Setenv("NATS_PASSWORD", "hunter2")
	older := gameFolder(t, countingGame+`World:Component("Gem") World:OnStart(function() World:Spawn({ Gem = {} }) end)`)
	node, url := startServer(t, older, "--nats", nats, "--advertise", "localhost", "--data-quota", "5")
	host := testkit.Must(transport.ParseURL(url)).Host
	if page := node.await(node.stdout, ""); !strings.HasPrefix(host, "localhost:") || page != "http://"+host+"/" {
		t.Errorf("the node has printed %s and %s", url, page)
	}
	add(t, strings.Replace(url, "localhost", "127.0.0.1", 1), "3", 3)
	node.stop()

	newer, oldName := namedGameFolder(t, `"name": "newer"`), filepath.Base(older)
	refused := []string{"serve", newer, "--listen", "127.0.0.1:0", "--nats", nats}
	start(t, refused...).finish(1, `belongs to the game "`+oldName+`"`)
	start(t, append(refused, "--renamed-from", oldName)...).finish(1, "serve with --allow-data-loss")
	node, url = startServer(t, newer, "--nats", nats, "--allow-data-loss")
	node.await(node.stderr, "in tickwire-copies")
	add(t, url, "1", 4)
	_, url = startServer(t, older, "--nats", nats, "--cluster", "apart")
	add(t, url, "1", 1)
}

func TestBadFlagsForAClusterAreExplained(t *testing.T) {
	nats := "--nats " + testnats.Start(t).URL() + " "
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		flags  string
		status int
		want   string
	}{
		{"--advertise a:1", 2, "--advertise needs the URL of NATS"},
		{"--nats=", 2, "--nats needs the URL of NATS"},
		{nats + "--data d", 2, "--data does not go with --nats"},
		{nats + "--watch", 2, "--watch does not go with --nats"},
		{nats + "--lease 0s", 2, "--lease must be at least 1s"},
		{nats + "--nats-cert c", 2, "go together"},
		{nats + "--nats-creds missing", 1, "the NATS credentials"},
		{nats + "--nats-ca missing", 1, "missing"},
		{nats + "--cluster a.b", 1, "the cluster's name"},
		{nats + "--advertise 0.0.0.0", 1, "has to advertise"},
		{nats + "--advertise http://a:1", 1, "must be HOST or HOST:PORT"},
		{nats + "--advertise a:99999", 1, "must be HOST or HOST:PORT"},
	} {
		status, stdout, stderr := runLine(t.Context(), nil, "serve --listen 127.0.0.1:0 "+c.flags)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%+v: status %d\n%s%s", c, status, stdout, stderr)
		}
	}
}
