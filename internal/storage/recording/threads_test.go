package recording_test

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

const (
	sparks     = 32_000 // enough for every kind of loop to split
	sparkTicks = 6
)

type (
	heat struct{ Degrees float32 }
	glow struct{ Lumens float32 }
)

// sparkGame has compiled Lua that overflows an int in mid-query from tick 4 on, and
// two Go systems that may run side by side, one of them in a Parallel loop.
func sparkGame(t *testing.T) *tickwire.Game {
	game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": {Data: []byte(`
		World:Component("Age", { ticks = "int" })
		World:System("age", { query = { "Age", "Position", "Velocity" }, each = function(age, p, v)
			v.y = v.y - p.x * Time.Delta
			age.ticks = age.ticks + 1
		end })`)}}, "sparks")
	testkit.NoError(t, err)
	game.Setup(addSparkSystems)
	game.Setup(func(room *tickwire.Room) error {
		type Age struct{ Ticks int32 }
		for i := range sparks {
			age, at := Age{}, components.Position{X: room.Rand().Float32()}
			if i == sparks/2 {
				age.Ticks = 1<<31 - 4
			}
			if _, err := room.World().Spawn(nil, age, at, components.Velocity{X: 1}, heat{}, glow{}); err != nil {
				return err
			}
		}
		return nil
	})
	return game
}

func addSparkSystems(room *tickwire.Room) error {
	world := room.World()
	hot, glowing := ecs.NewQuery2[heat, components.Velocity](world), ecs.NewQuery2[glow, components.Velocity](world)
	reads := []*ecs.Component{room.Builtins().Velocity.Component()}
	return errors.Join(room.AddSystem(systems.System{
		Name: "heat", Reads: reads, Writes: []*ecs.Component{ecs.NewMap[heat](world).Component()},
		Run: func(*systems.Tick) error {
			hot.Parallel(func(part ecs.Table2[heat, components.Velocity]) {
				for _, row := range part.All() {
					row.A.Degrees += row.B.Y
				}
			})
			return nil
		},
	}), room.AddSystem(systems.System{
		Name: "glow", Reads: reads, Writes: []*ecs.Component{ecs.NewMap[glow](world).Component()},
		Run: func(*systems.Tick) error {
			for _, row := range glowing.All() {
				for range 20 { // slow enough to be worth a thread
					row.A.Lumens = row.A.Lumens/3 - row.B.Y
				}
			}
			return nil
		},
	}))
}

func sparkRoom(t *testing.T, threads int) *tickwire.Room {
	runtime.GOMAXPROCS(threads)
	room, err := sparkGame(t).NewRoom(tickwire.RoomConfig{Name: "forge", Seed: 7, Logger: quiet})
	testkit.NoError(t, err)
	t.Cleanup(room.Release)
	return room
}

func TestARecordingReplaysOnAnotherNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range [][2]int{{1, 4}, {4, 1}} {
		room, dir := sparkRoom(t, threads[0]), t.TempDir()
		recorder, err := recording.Create(dir, recording.Start{GameName: "sparks"}, room, quiet)
		testkit.NoError(t, err)
		for tick := 1; tick <= sparkTicks; tick++ {
			if err := room.Tick(); (err != nil) != (tick >= 4) {
				t.Fatalf("tick %d gave %v", tick, err)
			}
		}
		testkit.NoError(t, recorder.Close())

		p, err := recording.Open(bytes.NewReader(readFile(t, filepath.Join(dir, "forge.replay"))))
		testkit.NoError(t, err)
		again := sparkRoom(t, threads[1])
		for err = p.Begin(again); err == nil; { // each step compares the checksums
			err = p.Step()
		}
		if !errors.Is(err, io.EOF) || again.Now().Number != sparkTicks {
			t.Errorf("recorded on %d threads, replayed on %d: %v at tick %d", threads[0], threads[1], err, again.Now().Number)
		}
	}
}
