package recording_test

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/examples"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/bots/loadout"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	tickTime = time.Second / 30
	mainURL  = "tickwire://memory:1/main"
)

// snake loads the example, with pairs of old and new text replaced in its files.
func snake(t *testing.T, changes ...string) *tickwire.Game {
	files := fstest.MapFS{}
	testkit.NoError(t, fs.WalkDir(examples.Snake(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(examples.Snake(), name)
		files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(changes...).Replace(string(data)))}
		return err
	}))
	game := testgame.LoadFS(t, files, "snake")
	return game
}

// A bystander is Go code beside a served room. It is no part of the game that replays.
type bystander struct {
	room            *tickwire.Room
	intake, observe func(*tickwire.Room)
}

func (b bystander) Intake()  { b.intake(b.room) }
func (b bystander) Observe() { b.observe(b.room) }

func nothing(*tickwire.Room) {}

func attach(game *tickwire.Game, intake, observe func(*tickwire.Room)) *tickwire.Game {
	game.Setup(func(room *tickwire.Room) error {
		room.Attach(bystander{room, intake, observe})
		return nil
	})
	return game
}

// A visit is what players do while a server runs.
type visit func(*testing.T, transport.Dialer)

func botsVisit(players bots.Config) visit {
	return func(t *testing.T, dial transport.Dialer) {
		players.URL, players.Dial, players.Logger = mainURL, dial, quiet
		report := bots.Run(t.Context(), players)
		if report.Joined != players.Count || report.Dropped > 0 || players.Rate > 0 && report.Commands == report.Refused {
			t.Errorf("the bots did not play: %+v", report)
		}
	}
}

// serve records a server in virtual time, for the length of a visit. It returns the file,
// and how the live room ended.
func serve(t *testing.T, game *tickwire.Game, config tickwire.ServerConfig, play visit) (file []byte, live outcome) {
	game.Setup(func(room *tickwire.Room) error {
		room.OnRelease(func() { live = outcome{tick: room.Now().Number, world: dumpOf(t, room)} })
		return nil
	})
	synctest.Test(t, func(t *testing.T) {
		config.Record, config.Seed = t.TempDir(), new(uint64(7))
		server := testgame.Serve(t, game, config)
		play(t, server.Dial)
		testkit.NoError(t, server.Stop())
		file = readFile(t, filepath.Join(config.Record, "main.replay"))
	})
	return file, live
}

func wantSameEnd(t *testing.T, got, live outcome) {
	t.Helper()
	if !errors.Is(got.err, io.EOF) || got.tick != live.tick || got.world != live.world {
		t.Fatalf("the replay ends at tick %d (%v) in\n%s\nand the server at tick %d in\n%s", got.tick, got.err, got.world, live.tick, live.world)
	}
}

func playFor(ticks int) visit {
	return botsVisit(bots.Config{Count: 3, Rate: 3, Seed: 1, Duration: time.Duration(ticks) * tickTime})
}

func TestTenThousandTicksOfSnakeReplay(t *testing.T) {
	file, live := serve(t, snake(t), tickwire.ServerConfig{}, playFor(10_000))
	if live.tick < 10_000 {
		t.Fatalf("the server ran %d ticks", live.tick)
	}
	wantSameEnd(t, replay(t, snake(t), file), live)
	t.Logf("%d ticks in %d bytes", live.tick, len(file))
}

func TestAChangedSnakeIsNamedByItsFirstTickAndComponent(t *testing.T) {
	var firstMeal uint64
	game := attach(snake(t), nothing, func(room *tickwire.Room) {
		if firstMeal == 0 && strings.Count(dumpOf(t, room), `"best": 0`) < strings.Count(dumpOf(t, room), `"best":`) {
			firstMeal = room.Now().Number
		}
	})
	file, _ := serve(t, game, tickwire.ServerConfig{}, playFor(150))
	got := replay(t, snake(t, "score.current + value", "score.current + 2 * value"), file)
	difference, _ := errors.AsType[*recording.Difference](got.err)
	if difference == nil || difference.Tick != firstMeal || !slices.Equal(difference.Details, []string{`component "Score" differs`}) {
		t.Errorf("the first meal was in tick %d; got %v", firstMeal, got.err)
	}
}

func TestAServersRecordingPlaysUpToACut(t *testing.T) {
	worlds := map[uint64]string{}
	game := attach(snake(t), nothing, func(room *tickwire.Room) { worlds[room.Now().Number] = dumpOf(t, room) })
	file, live := serve(t, game, tickwire.ServerConfig{}, playFor(150))
	var before uint64
	for _, length := range []int{len(file) / 3, len(file) * 2 / 3, len(file) - 1} {
		got := replay(t, snake(t), file[:length])
		if !errors.Is(got.err, recording.ErrCut) || got.tick <= before || got.world != worlds[got.tick] {
			t.Fatalf("%d of %d bytes: %+v", length, len(file), got)
		}
		before = got.tick
	}
	if before != live.tick {
		t.Errorf("without its last byte it plays to tick %d of %d", before, live.tick)
	}
}

func TestARestoredRoomReplays(t *testing.T) {
	config := tickwire.ServerConfig{Data: t.TempDir()}
	_, saved := serve(t, snake(t), config, playFor(100))
	file, live := serve(t, snake(t), config, playFor(100))
	got := replay(t, snake(t), file)
	wantSameEnd(t, got, live)
	if got.header.State == nil || live.tick < saved.tick+100 {
		t.Errorf("the room was not restored: it stopped at tick %d, and then at %d", saved.tick, live.tick)
	}
}

const shrine = `
World:Component("Shrine", { prayers = "int", shots = "int", aims = "int", gifts = "int" })
local function count(what, n) local shrine = World:First("Shrine").Shrine shrine[what] = shrine[what] + n end
World:OnStart(function() World:Spawn({ Shrine = {} }) end)
Players:OnJoin(function(player) World:Spawn({ NetComponent = {}, Position = {}, Agent = {}, Owner = { player = player } }) end)
Commands:Define("pray", { from = "reflex", run = function() count("prayers", 1) end })
Commands:Define("give", { params = { amount = "int" }, run = function(params) count("gifts", params.amount) end })
World:System("watch", { query = { "AgentInput", "Aim" }, each = function(input, aim)
  if input.buttons ~= 0 then count("shots", 1) end
  if aim.active then count("aims", aim.x) end
end })
`

const pilgrim = `
local ticks = 0
Scheduler:OnTick(function()
  local me = Agents:GetLocalAgent()
  ticks = ticks + 1
  if ticks <= 5 then Commands:Send("pray") end
  if ticks == 6 then AgentInput:SetButtonState(EInputButton.Fire, true) end
  if ticks == 9 then AgentInput:Release() end
  if ticks == 10 then me.Aim:SetAimTarget(Vector3.new(4, 0, 0)) end
  if ticks == 12 then me.Aim:ResetAimTarget() end
end)
`

func TestModulesAndTheOperatorAreReplayedWithoutTheirCode(t *testing.T) {
	files := fstest.MapFS{"game.lua": {Data: []byte(shrine)}}
	bare := testgame.LoadFS(t, files, "shrine")
	files["modules/pilgrim/module.json"] = &fstest.MapFile{Data: []byte(`{"Name": "Pilgrim", "IsReflex": true}`)}
	files["modules/pilgrim/scripts/main.lua"] = &fstest.MapFile{}
	files["modules/pilgrim/scripts/server.lua"] = &fstest.MapFile{Data: []byte(pilgrim)}
	game := testgame.LoadFS(t, files, "shrine")
	giveAt := func(tick uint64, amount, delay float64) func(*tickwire.Room) {
		return func(room *tickwire.Room) {
			if room.Now().Number == tick {
				testkit.NoError(t, room.Send("give", ecs.Fields{"amount": amount}, delay))
			}
		}
	}
	attach(game, giveAt(5, 100, 0), giveAt(9, 20, 0.5))

	player := botsVisit(bots.Config{Count: 1, Duration: 60 * tickTime, Loadout: loadout.Loadout{Choice: "Pilgrim"}})
	file, live := serve(t, game, tickwire.ServerConfig{}, player)
	wantSameEnd(t, replay(t, bare, file), live)
	if want := `{"prayers": 5, "shots": 3, "aims": 8, "gifts": 120}`; !strings.Contains(live.world, want) {
		t.Errorf("want %s in %s", want, live.world)
	}
}
