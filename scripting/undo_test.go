package scripting_test

import (
	"bytes"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

//go:embed testdata/random_edits.lua
var randomEdits string

// A twin is a room of that game with two clients.
type twin struct {
	*game
	peers []*stepclient.Peer
}

func newTwin(t *testing.T) *twin {
	var replicator *netsync.Replicator
	g := setup{script: randomEdits, instructions: 100_000, inGo: func(r *systems.Room) error {
		replicator = netsync.New(r, netsync.Config{})
		_, err := r.World().DefineAsset("mage", "units", components.NetComponent{}, components.Health{Current: 30})
		return err
	}}.start(t)
	w := &twin{g, []*stepclient.Peer{stepclient.Join(replicator, netsync.Request{Name: "a"}), stepclient.Join(replicator, netsync.Request{Name: "b"})}}
	w.tick()
	return w
}

// tick returns all that has been printed and that the clients have learnt.
func (w *twin) tick() string {
	if err := w.Tick(); err != nil && !strings.Contains(err.Error(), "misspelt") && !strings.Contains(err.Error(), "instructions") {
		w.T.Fatal(err)
	}
	var out strings.Builder
	fmt.Fprintln(&out, strings.Join(w.printed, "\n"))
	fmt.Fprintln(&out, fmt.Sprint(w.Closed()), w.Listed(), w.left, len(w.World().Stores()))
	for _, p := range w.peers {
		testkit.NoError(w.T, p.Sync())
		testkit.NoError(w.T, stepclient.Compare(w.Room.Room, p.Player(), p.Replica))
		testkit.NoError(w.T, dump.Write(&out, p.World(), p.Tick(), nil))
		fmt.Fprintln(&out, p.Bytes, p.Notifications, p.Closed)
		p.Bytes, p.Notifications = 0, nil
	}
	w.printed = nil
	return out.String()
}

// One room's failing commands and joins make random edits first, and its twin's make none.
func TestWhatFailsLeavesNothingBehind(t *testing.T) {
	for seed := range uint64(8) {
		dice, room, twin := rand.New(rand.NewPCG(seed, 0)), newTwin(t), newTwin(t)
		for tick := range 25 {
			for range 1 + dice.IntN(4) {
				params := func(steps int, ending string) ecs.Fields {
					return ecs.Fields{"seed": float64(1 + dice.IntN(1e9)), "steps": float64(steps), "ending": ending}
				}
				idle := params(0, "error")
				switch dice.IntN(16) {
				case 0: // It overruns its budget at some point of an edit.
					testkit.NoError(t, room.Send("play", params(1e9, "error"), 0))
				case 1:
					_, err := room.Join(systems.Applicant{Options: params(20, "error")})
					testkit.ErrorContains(t, err, "failed while you were joining")
					_, _ = twin.Join(systems.Applicant{Options: idle})
				case 2, 3, 4, 5, 6, 7, 8:
					room.play(params(1+dice.IntN(40), "error"))
					twin.play(idle)
				default:
					both := params(1+dice.IntN(20), []string{"success", "refusal"}[dice.IntN(2)])
					room.play(both)
					twin.play(both)
				}
			}
			if got, want := room.tick(), twin.tick(); got != want {
				t.Fatalf("seed %d, tick %d: got\n%s\nwant\n%s", seed, tick, got, want)
			}
			if !bytes.Equal(room.AppendState(nil), twin.AppendState(nil)) {
				t.Fatalf("seed %d, tick %d: the saved states differ", seed, tick)
			}
		}
		if room.World().Len() < 5 {
			t.Fatalf("seed %d: the commands that succeeded have left only %d entities", seed, room.World().Len())
		}
	}
}

func (w *twin) play(params ecs.Fields) {
	w.Submit(w.peers[0].Player(), systems.Request{Name: "play", Params: params})
}

// afterFailure runs one body as a command that then fails, and another as the next command.
// Both see the locals hero and kept.
func afterFailure(t *testing.T, failing, next string) *game {
	t.Helper()
	g := start(t, declarations+`local hero, kept
		World:OnStart(function()
			hero = World:Spawn({ All = { i = 100 }, Bag = { n = { 1, 2 } } })
			Commands:Send("fail") Commands:Send("next")
		end)
		Commands:Define("fail", { run = function() `+failing+` error("on purpose") end })
		Commands:Define("next", { run = function() `+next+` end })`)
	testkit.ErrorContains(t, g.Tick(), "on purpose")
	return g
}

func TestWhatAScriptKeptOfAnUndoneSpawnMeansNoOtherEntity(t *testing.T) {
	afterFailure(t,
		`local e = World:Spawn({ All = {}, Bag = {} }) kept = { e, e.All, e.Bag.n, e.id }`,
		`local e, ghost = World:Spawn({ All = {}, Bag = {} }), kept[1]
		ghost:Despawn() ghost:Notify("boo") hero.All.r = ghost
		print(e.id == kept[4], e == ghost, e:IsAlive(), ghost:IsAlive(), ghost.id, ghost.All, hero.All.r, (pcall(ghost.Add, ghost, "Tag")))
		print(select(2, pcall(function() kept[2].i = 1 end)):match("this All.*"), (pcall(table.insert, kept[3], 1)), e.All.i, #e.Bag.n)`,
	).wantPrinted("true false true false 0 nil nil false; this All was made by a command or OnJoin that failed, and has been undone false 0 0")
}

func TestWhatAScriptKeptOfAnUndoneDespawnWorksAgain(t *testing.T) {
	afterFailure(t,
		`kept = { hero.All, hero.Bag.n, [hero] = "found" } hero.Bag.n = {} kept[2][1] = 9 hero:Despawn() World:Spawn({ Bag = {} })`,
		`table.insert(kept[2], 3) print(kept[World:First("All")], kept[1].i, table.concat(hero.Bag.n))`,
	).wantPrinted("found 100 123")
}

func TestALoopThatOutlastsAnUndoVisitsEachEntityOnce(t *testing.T) {
	g := start(t, declarations+`local before, during
		World:OnStart(function()
			for i = 1, 200 do World:Spawn({ All = { i = i } }) end
			before = World:Query("All") Commands:Send("fail") Commands:Send("next")
		end)
		Commands:Define("fail", { run = function()
			for e, all in World:Query("All") do if all.i % 20 == 0 then e:Despawn() end end
			during = World:Query("All") error("on purpose")
		end })
		Commands:Define("next", { run = function()
			for _, loop in ipairs({ before, during }) do
				local sum = 0 for _, all in loop do sum = sum + all.i end print(sum)
			end
		end })`)
	testkit.ErrorContains(t, g.Tick(), "on purpose")
	g.wantPrinted("20100; 19000")
}

func TestAnUndoKeepsAListWithinItsBytes(t *testing.T) {
	g := start(t, declarations+`local pages
		World:OnStart(function()
			pages = World:Spawn({ Bag = { s = {} } }).Bag.s
			for i = 1, 16 do pages[i] = ("x"):rep(65536) end
			Commands:Send("fail") Commands:Send("next")
		end)
		Commands:Define("fail", { run = function() pages[1] = "" error("on purpose") end })
		Commands:Define("next", { run = function() print((pcall(table.insert, pages, "x"))) end })`)
	testkit.ErrorContains(t, g.Tick(), "on purpose")
	g.wantPrinted("false")
}

func TestARefusalKeepsItsEditsAndAFailedJoinUndoesEveryHandler(t *testing.T) {
	g := setup{
		script: declarations + `Players:OnJoin(function() World:Spawn({ Tag = {} }) end)
			World:System("count", { run = function() print(World:Count("Tag")) end })`,
		mods: []string{`Players:OnJoin(function(player) return false, "no, " .. ({ known = "thanks" })[player.Player.name] end)`},
	}.start(t)
	_, err := g.Join(systems.Applicant{Name: "unknown"})
	testkit.ErrorContains(t, err, "failed while you were joining")
	_ = g.Tick() // It returns the handler's error.
	_, err = g.Join(systems.Applicant{Name: "known"})
	testkit.ErrorContains(t, err, "no, thanks")
	g.ticks(1).wantPrinted("0; 1")
}

func TestTheRecordOfACommandIsLimited(t *testing.T) {
	g := start(t, declarations+`World:OnStart(function() World:Spawn({ Bag = {} }) Commands:Send("churn") end)
		Commands:Define("churn", { run = function()
			local pages, page = World:First("Bag").Bag.s, ("x"):rep(65536)
			while true do pages[1] = page end
		end })
		World:System("show", { query = "Bag", each = function(bag) print(bag.s[1]) bag.s[1] = "b" end })`)
	testkit.ErrorContains(t, g.Tick(), "game.lua:4", "at most 256 MiB")
	g.ticks(1).wantPrinted("a; b")
}
