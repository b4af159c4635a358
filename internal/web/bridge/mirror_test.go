package bridge

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

const chestGame = `
World:Component("Chest", { size = "int", gold = { type = "int", send = "owner" } })
World:OnStart(function() World:Spawn("poor") end)
local function define(name, run)
  Commands:Define(name, { from = "player", run = function(_, player) run(World:First("Chest"), player) end })
end
define("claim", function(chest, player) chest:Add("Owner", { player = player }) end)
define("fill", function(chest) chest.Chest.gold = 5 end)
define("disown", function(chest) chest:Remove("Owner") end)
define("burn", function(chest) chest:Despawn() end)
`

type fields = map[any]any

// A page is a client of the chest game, and what JavaScript would make of its news.
type page struct {
	t      *testing.T
	script string // the path of game.lua
	client *client.Client
	news   News

	schemas map[any][]any          // a component's name, and then its fields' names
	values  map[any]map[any]fields // by the component's name, and then by entity
	asset   any                    // of the last entity that has been given one
}

func openPage(t *testing.T) *page {
	p := &page{t: t, script: filepath.Join(t.TempDir(), "game.lua"), schemas: map[any][]any{}, values: map[any]map[any]fields{}}
	testkit.NoError(t, os.WriteFile(p.script, []byte(chestGame), 0o600))
	assets := filepath.Join(filepath.Dir(p.script), "assets")
	testkit.NoError(t, os.CopyFS(assets, fstest.MapFS{
		"poor.json": {Data: []byte(`{"components": {"NetComponent": {}, "Chest": {"size": 1}}}`)},
		"rich.json": {Data: []byte(`{"components": {"NetComponent": {}, "Chest": {"size": 1, "gold": 9}}}`)},
	}))
	game, err := tickwire.Load(filepath.Dir(p.script))
	testkit.NoError(t, err)
	listener := transport.NewMemoryListener()
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{Listener: listener, Watch: true, Logger: slog.New(slog.DiscardHandler)})
	testkit.NoError(t, err)
	stopped := make(chan error)
	go func() { stopped <- server.Run(t.Context()) }()
	t.Cleanup(func() { testkit.NoError(t, <-stopped) })
	p.client, err = client.Join(t.Context(), listener.Dial, "tickwire://memory/main", client.Config{})
	testkit.NoError(t, err)
	t.Cleanup(p.client.Close)
	return p
}

// apply takes the news in, and returns how many bytes that was.
func (p *page) apply() int {
	p.news.World(p.client.Replica(), p.client.Player())
	r := reader(p.news.Take())
	length := len(r)
	for len(r) > 0 {
		kind, first, second := item(r.next().(float64)), r.next(), r.next()
		switch kind {
		case itemSchema:
			p.schemas[first] = append([]any{second}, r.next().([]any)...)
			if p.values[second] == nil {
				p.values[second] = map[any]fields{}
			}
		case itemRemoved:
			delete(p.values[p.schemas[second][0]], first)
		case itemRenamed:
			p.asset = second
		case itemAdded:
			_, p.asset = r.next(), r.next()
			fallthrough
		case itemChanged:
			values := fields{}
			for _, name := range p.schemas[second][1:] {
				values[name] = r.next()
			}
			p.values[p.schemas[second][0]][first] = values
		}
	}
	return length
}

// awaitChests follows the room until the page has these chests.
func (p *page) awaitChests(want ...fields) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 30*time.Second)
	defer cancel()
	for {
		p.apply()
		var got []fields
		for _, chest := range p.values["Chest"] {
			got = append(got, chest)
		}
		if reflect.DeepEqual(got, want) {
			return
		}
		if err := p.client.Next(ctx); err != nil {
			p.t.Fatalf("the page has the chests %v, want %v: %v", got, want, err)
		}
	}
}

func (p *page) send(command string) { testkit.NoError(p.t, p.client.Send(command, nil, nil)) }

func TestAPrivateFieldIsAbsentUnlessItIsSent(t *testing.T) {
	p := openPage(t)
	p.awaitChests(fields{"size": 1.0, "gold": absent{}})
	p.send("claim") // no value changes, since the replica holds 0 for what it is not sent
	p.awaitChests(fields{"size": 1.0, "gold": 0.0})
	p.send("fill")
	p.awaitChests(fields{"size": 1.0, "gold": 5.0})
	p.send("disown")
	p.awaitChests(fields{"size": 1.0, "gold": absent{}})
	p.send("burn")
	p.awaitChests()
}

func TestThePageLearnsAnAssetsNameWhileItsPlayerOwnsTheObject(t *testing.T) {
	p := openPage(t)
	p.awaitChests(fields{"size": 1.0, "gold": absent{}})
	for _, step := range []struct {
		command, asset string
		gold           any
	}{{"claim", "poor", 0.0}, {"disown", "", absent{}}} {
		p.send(step.command)
		if p.awaitChests(fields{"size": 1.0, "gold": step.gold}); p.asset != step.asset {
			t.Errorf("after %s the asset is %q, want %q", step.command, p.asset, step.asset)
		}
	}
}

func TestAReloadGivesUnchangedObjectsTheirNewFields(t *testing.T) {
	p := openPage(t)
	p.awaitChests(fields{"size": 1.0, "gold": absent{}})
	edited := strings.Replace(chestGame, `size = "int"`, `locked = "bool", size = "int"`, 1)
	testkit.NoError(t, os.WriteFile(p.script, []byte(edited), 0o600))
	p.awaitChests(fields{"locked": false, "size": 1.0, "gold": absent{}})
}

func TestThereIsNoNewsWithoutATick(t *testing.T) {
	p := openPage(t)
	if first, second := p.apply(), p.apply(); first == 0 || second != 0 {
		t.Errorf("the first news has %d bytes, and the second %d", first, second)
	}
}
