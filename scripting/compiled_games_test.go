package scripting_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

var gameTicks = flag.Int("game-ticks", 0, "run each game at its full size for this many ticks, compiled and interpreted")

// smallPopulations keeps the largest games quick in the interpreter.
var smallPopulations = strings.NewReplacer("local BOIDS = 1000", "local BOIDS = 40", "local FIELDS = 9", "local FIELDS = 1")

// startGame starts a room of one kind, as package tickwire does, with four players who move and fire at random.
func startGame(folder *gamefiles.Folder, kind string) (*side, error) {
	sourceOf := func(s gamefiles.Script) scripting.Source {
		if *gameTicks == 0 {
			s.Source = smallPopulations.Replace(s.Source)
		}
		return scripting.Source{Name: s.Name, Text: s.Source}
	}
	var entries []scripting.Source
	for _, s := range slices.Concat(folder.Scripts, folder.KindScripts[kind]) {
		entries = append(entries, sourceOf(s))
	}
	program, err := scripting.Compile(entries, func(name string) (scripting.Source, error) {
		s, err := folder.Require(name)
		return sourceOf(s), err
	})
	if err != nil {
		return nil, err
	}
	room := systems.NewRoom(systems.Config{
		Name: kind, Kind: kind, Kinds: kindsOf(folder), Options: folder.KindEntries[kind].Options, Seed: *firstSeed,
		TickRate: folder.Settings.TickRate, Plane: space.PlaneNamed(folder.Settings.Plane),
	})
	room.Attach(&players{room, rand.New(rand.NewPCG(*firstSeed, 0))})
	s := newRoomSide(room)
	if err := room.Maps().SetFiles(&folder.Maps.Library); err != nil {
		return nil, err
	}
	if s.scripts, err = program.Load(room, scripting.Config{Print: s.print}); err != nil {
		return nil, err
	}
	return s, errors.Join(new(assetfile.AssetLayer).Set(room.World(), folder.Assets), s.scripts.Link(), room.Start())
}

func kindsOf(folder *gamefiles.Folder) []string {
	kinds := []string{gamefiles.MainKind}
	for kind := range folder.KindScripts {
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

type players struct {
	room   *systems.Room
	random *rand.Rand
}

func (p *players) Observe() {}

// Intake both steers and turns. Each game ignores or refuses what is meant for another.
func (p *players) Intake() {
	if tick := p.room.Now().Number; tick <= 4 {
		_, _ = p.room.Join(systems.Applicant{Name: fmt.Sprint("player", tick)})
	}
	for _, player := range p.room.Players() {
		if r := p.random; r.IntN(10) == 0 {
			_ = p.room.SetInput(player, components.AgentInput{MoveX: r.Float32()*2 - 1, MoveY: r.Float32()*2 - 1, Yaw: r.Float32() * 360, Buttons: r.Int32N(4), Pressed: r.Int32N(4)})
			p.room.Submit(player, systems.Request{Name: "turn", Params: ecs.Fields{"direction": []string{"up", "down", "left", "right"}[r.IntN(4)]}})
		}
	}
}

// mustCompile names systems of each game that run mostly in compiled code.
var mustCompile = map[string][]string{
	"arena":         {"walk", "turn", "trigger", "shoot"},
	"crawler":       {"separate", "chase", "collide", "bite"},
	"crawler-space": {"hunt", "bite"},
	"flock":         {"flock", "hunt", "wrap"},
	"platformer":    {"run", "jump", "fall"},
	"towers":        {"walk", "aim", "fire", "home"},
}

func TestGamesRunAlikeCompiledAndInterpreted(t *testing.T) {
	ticks := cmp.Or(*gameTicks, 200)
	if race.Enabled {
		ticks /= 10
	}
	entries := slices.Concat(testkit.Must(filepath.Glob("../benchmarks/games/*/game.lua")), testkit.Must(filepath.Glob("../examples/*/game.lua")))
	if len(entries) < 10 {
		t.Fatalf("found only the games %v", entries)
	}
	for _, entry := range entries {
		dir := filepath.Dir(entry)
		folder, name := testkit.Must(gamefiles.Open(os.DirFS(dir), dir)), filepath.Base(dir)
		for _, kind := range kindsOf(folder) {
			t.Run(name+"/"+kind, func(t *testing.T) {
				pair, err := newTwins(func() (*side, error) { return startGame(folder, kind) })
				testkit.NoError(t, err)
				defer pair.close()
				for range ticks {
					testkit.NoError(t, pair.tick())
				}
				if pair.compiled.faults > 0 {
					t.Errorf("the game has failed: %v", pair.compiled.sim.Faults().Distinct())
				}
				for _, system := range mustCompile[name] {
					if all, compiled := pair.rows(system); compiled <= all/2 && !race.Enabled { // Its run is too short for some systems.
						t.Errorf("%s ran in compiled code for %d of %d entities", system, compiled, all)
					}
				}
			})
		}
	}
}
