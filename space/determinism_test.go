package space_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

const (
	fairSide, fairTicks = 32, 80
	// fairChecksum is the same on every processor. It changes only when the rules of movement, paths or rays do.
	fairChecksum = 0x6a5f7713fe527146
)

// A fair is a game that uses all of space at once: every kind of collider, seekers, rays, touches and a changing map.
type fair struct {
	*systems.Room
	touches, rays int
}

// number returns a multiple of 1/100 from low to high. It needs no arithmetic that processors may round differently.
func (f *fair) number(low, high float32) float32 {
	return float32(int(low*100)+f.Rand().IntN(int((high-low)*100))) / 100
}

func (f *fair) place() components.Position {
	return components.Position{X: f.number(2, fairSide-2), Y: f.number(2, fairSide-2)}
}

func newFair(t *testing.T, state []byte) *fair {
	f := &fair{Room: systems.NewRoom(systems.Config{Seed: 7})}
	t.Cleanup(f.Release)
	f.OnStart(f.build)
	testkit.NoError(t, errors.Join(f.AddSystem(systems.Func("dig", f.dig)), f.AddSystem(systems.Func("shoot", f.shoot))))
	systems.OnTouch[components.Team, components.TileMap](f.Room, func(bolt, _ ecs.Entity) error {
		f.World().Despawn(bolt)
		return nil
	})
	systems.OnTouch[components.Team, components.Health](f.Room, func(bolt, victim ecs.Entity) error {
		f.touches++
		f.Builtins().Health.Get(victim).Current--
		f.World().Despawn(bolt)
		return nil
	})
	if state == nil {
		testkit.NoError(t, f.Start())
	} else {
		testkit.NoError(t, systems.Restore(f.Room, state, false))
	}
	return f
}

func (f *fair) build() error {
	m, err := f.Maps().New(fairSide, fairSide, space.MapOptions{})
	for i := 0; i < fairSide*fairSide && err == nil; i++ {
		x, y := i%fairSide, i/fairSide
		err = m.SetSolid(float64(x), float64(y), x%(fairSide-1) == 0 || y%(fairSide-1) == 0 || f.Rand().IntN(10) == 0)
	}
	var last ecs.Entity
	for i := 0; i < 120 && err == nil; i++ {
		c := components.Collider{
			Shape: components.ColliderShape(i % 2), Width: f.number(0.25, 1.25), Height: f.number(0.25, 1.25),
			Response: components.Response(i % 11 % 4), Group: 1, Hits: -1,
		}
		values := []any{f.place(), c, components.Health{}, components.Touching{}}
		if i%7 != 0 {
			values = append(values, components.Velocity{X: f.number(-12, 12), Y: f.number(-12, 12), Z: 1})
		}
		if i%7 == 2 {
			values = append(values, components.Seek{Target: last, Speed: 5})
		}
		last, err = f.World().Spawn(nil, values...)
	}
	return err
}

func (f *fair) dig(tick *systems.Tick) error {
	at := f.place()
	return f.Maps().Current().SetSolid(float64(at.X), float64(at.Y), tick.Number%2 == 0)
}

// shoot fires a bolt from wherever a ray ends, so that the ray's bits become part of the world.
func (f *fair) shoot(*systems.Tick) error {
	direction := space.Point{X: float64(f.number(-1, 1)), Y: float64(f.number(0.25, 1))}
	hit, found := f.Raycast(space.XY.Project(f.place()), direction, 100, space.Filter{})
	if !found {
		return nil
	}
	f.rays++
	_, err := f.World().Spawn(nil, space.XY.Place(hit.Position.Plus(hit.Normal), components.Position{}),
		components.Velocity(space.XY.Place(hit.Normal.Times(90), components.Position{})), components.Team{},
		components.Collider{Width: 0.2, Response: components.Pass, Group: 1, Hits: -1})
	return err
}

// runFair returns a checksum over all ticks.
func runFair(t *testing.T, restoreEachTick bool) (sum uint64) {
	f := newFair(t, nil)
	for range fairTicks {
		if restoreEachTick {
			f = newFair(t, f.AppendState(nil))
		}
		testkit.NoError(t, f.Tick())
		b := f.Builtins()
		for _, c := range []*ecs.Component{b.Position.Component(), b.Velocity.Component(), b.Touching.Component(), b.Health.Component()} {
			sum = sum*31 + f.World().Checksum(c)
		}
	}
	if !restoreEachTick && (f.touches < 10 || f.rays < 10) {
		t.Errorf("the fair is too quiet: %d touches and %d rays", f.touches, f.rays)
	}
	return sum
}

func TestARunHasThePinnedBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct {
		threads  int
		restored bool
	}{{1, false}, {2, false}, {2, true}} {
		runtime.GOMAXPROCS(c.threads)
		if got := runFair(t, c.restored); got != fairChecksum {
			t.Errorf("%+v: the checksum is %#x, want %#x", c, got, uint64(fairChecksum))
		}
	}
}

func TestARunHasThePinnedBitsWithoutAssemblyAndInWebAssembly(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs Node: ", err)
	}
	run := func(env []string, program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env = env
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		return string(output)
	}
	const pinned, passed = "^TestARunHasThePinnedBits$", "--- PASS: TestARunHasThePinnedBits"
	wasm := filepath.Join(t.TempDir(), "space.wasm")
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "test", "-c", "-trimpath", "-vet=off", "-o", wasm)
	runner := filepath.Join(strings.TrimSpace(run(nil, "go", "env", "GOROOT")), "lib", "wasm", "go_js_wasm_exec")
	// Go's WebAssembly runtime has room for only a few kilobytes of environment.
	testkit.Contains(t, run([]string{"PATH=" + os.Getenv("PATH")}, runner, wasm, "-test.v", "-test.run", pinned), passed)
	testkit.Contains(t, run(nil, "go", "test", "-tags", "purego", "-vet=off", "-v", "-run", pinned), passed)
}
