package bridge

import (
	"log/slog"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// The chests that the player owns are predicted. A sign is nobody's, and points at the chest that was dropped.
const chestRules = `
World:Component("Chest", { size = "int", gold = { type = "int", send = "owner" }, key = { type = "int", send = "never" } })
Commands:Define("drop", { from = "player", run = function(_, player) World:Spawn("chest", { Owner = { player = player } }) end })
`

const chestGame = `
World:Component("Sign", { at = "entity" })
local function define(name, run)
  Commands:Define(name, { from = "player", run = function() run(World:First("Chest")) end })
end
define("fill", function(chest) chest.Chest.gold = 5 end)
define("point", function(chest) World:Spawn("sign", { Sign = { at = chest } }) end)
define("disown", function(chest) chest:Remove("Owner") end)
define("break", function(chest) chest:Remove("Chest") end)
`

type fields = map[any]any

// A page is a client of the chest game, and what JavaScript would make of its overlay.
type page struct {
	t       *testing.T
	client  *client.Client
	overlay Overlay

	hidden, cast []any
	chests       map[any]any // the fields of each actor's Chest, by its id
}

func openPage(t *testing.T) *page {
	p, dir := &page{t: t}, t.TempDir()
	testkit.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"game.lua":          {Data: []byte(chestGame)},
		"predicted.lua":     {Data: []byte(chestRules)},
		"assets/chest.json": {Data: []byte(`{"components": {"NetComponent": {}, "Position": {}, "Chest": {"size": 1}}}`)},
		"assets/sign.json":  {Data: []byte(`{"components": {"NetComponent": {}}}`)},
	}))
	game, err := tickwire.Load(dir)
	testkit.NoError(t, err)
	listener := transport.NewMemoryListener()
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{Listener: listener, Logger: slog.New(slog.DiscardHandler)})
	testkit.NoError(t, err)
	stopped := make(chan error)
	go func() { stopped <- server.Run(t.Context()) }()
	t.Cleanup(func() { testkit.NoError(t, <-stopped) })
	p.client, err = client.Join(t.Context(), listener.Dial, "tickwire://memory/main", client.Config{})
	testkit.NoError(t, err)
	t.Cleanup(p.client.Close)
	return p
}

// apply takes the overlay's changes in, as js/src/overlay.js does, and returns how many components have changed.
func (p *page) apply() (changes int) {
	r := reader(p.overlay.Take(p.client.Shown()))
	if hidden := r.next(); hidden != nil {
		p.hidden, p.cast = hidden.([]any), r.next().([]any)
		earlier := p.chests
		p.chests = map[any]any{}
		for _, actor := range p.cast {
			if id := actor.([]any)[0]; earlier[id] != nil {
				p.chests[id] = earlier[id]
			}
		}
	}
	for ; len(r) > 0; changes++ {
		if id, name, values := r.next(), r.next(), r.next(); name == "Chest" && values == nil {
			delete(p.chests, id)
		} else if name == "Chest" {
			p.chests[id] = values
		}
	}
	return changes
}

// send sends a command, and follows the room until its effect is shown.
func (p *page) send(command string) {
	p.t.Helper()
	testkit.NoError(p.t, p.client.Send(command, nil, func(outcome error) { testkit.NoError(p.t, outcome) }))
	for range 20 {
		testkit.NoError(p.t, p.client.Next(p.t.Context()))
		p.apply()
	}
}

// actors returns the id and the confirmed id of each actor but the player.
func (p *page) actors() (ids [][2]any) {
	for _, actor := range p.cast {
		if row := actor.([]any); row[0] != float64(p.client.Player()) {
			ids = append(ids, [2]any{row[0], row[1]})
		}
	}
	return ids
}

func (p *page) wantChests(want map[any]any) {
	p.t.Helper()
	if !reflect.DeepEqual(p.chests, want) {
		p.t.Fatalf("the page has the chests %v, want %v", p.chests, want)
	}
}

func TestAPageIsGivenAPredictedSpawnAndWhatPointsAtIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := openPage(t)
		p.send("drop")
		testkit.Equal(t, len(p.actors()), 1)
		alias, confirmed := p.actors()[0][0], p.actors()[0][1]
		if confirmed == nil || confirmed == alias || !slices.Contains(p.hidden, confirmed) {
			t.Fatalf("the chest %v is shown as %v, and %v are hidden", confirmed, alias, p.hidden)
		}
		p.wantChests(map[any]any{alias: fields{"size": 1.0, "gold": 0.0, "key": absent{}}})
		p.send("fill")
		p.wantChests(map[any]any{alias: fields{"size": 1.0, "gold": 5.0, "key": absent{}}})
		testkit.Equal(t, p.apply(), 0)

		p.send("point") // The page's own playback has the sign with the chest's confirmed id.
		testkit.Equal(t, len(p.actors()), 2)
		p.send("disown") // The chest keeps its id.
		p.wantChests(map[any]any{alias: fields{"size": 1.0, "gold": absent{}, "key": absent{}}})
		p.send("break")
		p.wantChests(map[any]any{})
	})
}
