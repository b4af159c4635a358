package examples_test

import (
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

const framesASecond = 60

// A farPlayer plays in virtual time, over a steady link with a round trip of 150 ms.
type farPlayer struct {
	*client.Client
	t      *testing.T
	random *rand.Rand
	heard  map[string]int // notifications by name
}

// playFromAfar plays a game whose game.lua ends with scene. Nothing may be predicted wrongly.
func playFromAfar(t *testing.T, dir, scene string, play func(p *farPlayer)) {
	files, folder := testkit.Files{}, os.DirFS(dir)
	testkit.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		files[path] = string(data)
		return err
	}))
	files["game.lua"] += scene
	synctest.Test(t, func(t *testing.T) {
		listener, line := transport.NewMemoryListener(), transport.NewLine(transport.Link{Lag: 150 * time.Millisecond})
		server := testgame.Serve(t, testgame.Load(t, files), tickwire.ServerConfig{Listener: listener})
		p := &farPlayer{t: t, random: rand.New(rand.NewPCG(1, 2)), heard: map[string]int{}}
		var err error
		p.Client, err = server.TryJoin(listener.DialOver(line), "main", client.Config{
			Logger: server.Log.Logger(), OnNotification: func(n client.Notification) { p.heard[n.Name]++ },
		})
		testkit.NoError(t, err)
		p.wait(2 * framesASecond)
		play(p)
		p.wait(framesASecond)
		if log := server.Log.String(); strings.Contains(log, "level=ERROR") || strings.Contains(log, "level=WARN") {
			t.Error(log)
		}
		if stats := p.Stats(); stats.Corrections > 0 || stats.PredictedTicks < 100 {
			t.Errorf("%d of %d predicted ticks were corrected", stats.Corrections, stats.PredictedTicks)
		}
	})
}

func (p *farPlayer) wait(frames int) {
	for range frames {
		time.Sleep(time.Second / framesASecond)
		testkit.NoError(p.t, p.Poll())
		p.Shown()
	}
}

func (p *farPlayer) hold(input components.AgentInput, frames int) {
	testkit.NoError(p.t, p.SetInput(input))
	p.wait(frames)
}

func (p *farPlayer) axis() float32 { return 2*p.random.Float32() - 1 }

// at returns where the player's own moving object is shown.
func (p *farPlayer) at() components.Position {
	world := p.Shown().World()
	return *ecs.NewMap[components.Position](world).Get(ecs.NewQuery1[components.Velocity](world, ecs.With[components.Owner]()).First())
}

// wantMoveAtOnce fails unless the player's object is seen to move within 70 ms.
func (p *farPlayer) wantMoveAtOnce() {
	p.t.Helper()
	before := p.at()
	if p.wait(4); p.at() == before {
		p.t.Errorf("the player still stands at %v", before)
	}
}

func TestStarterIsPredictedUpToItsFence(t *testing.T) {
	playFromAfar(t, "../cmd/cli/starter", "", func(p *farPlayer) {
		move := func(x, y float32) { testkit.NoError(p.t, p.Send("move", map[string]any{"x": x, "y": y}, nil)) }
		move(0.3, -0.7)
		p.wantMoveAtOnce()
		for range 40 {
			move(p.axis(), p.axis())
			p.wait(1 + p.random.IntN(20))
		}
		move(1, 0)
		p.wait(4 * framesASecond)
		testkit.Equal(p.t, p.at().X, 10)
	})
}

func TestPlatformersRunsJumpsAndFallsArePredicted(t *testing.T) {
	playFromAfar(t, "platformer", "", func(p *farPlayer) {
		p.hold(components.AgentInput{MoveX: 1}, 0)
		p.wantMoveAtOnce()
		falls := 0
		for range 120 {
			before := p.at()
			p.hold(components.AgentInput{MoveX: 0.6 + p.axis(), Buttons: jump * p.random.Int32N(2)}, 1+p.random.IntN(20))
			if p.at().X < before.X-5 {
				falls++
			}
		}
		if falls == 0 {
			p.t.Error("no hazard has sent the hero back")
		}
	})
}

func TestPlatformersLiftsArePredicted(t *testing.T) {
	for name, place := range map[string]string{"ferry": "x = 38.5, y = 7", "lift": "x = 62.5, y = 7"} {
		t.Run(name, func(t *testing.T) {
			scene := `Players:OnJoin(function() World:First("Hero"):Add("Position", { ` + place + ` }) end)`
			playFromAfar(t, "platformer", scene, func(p *farPlayer) {
				first, furthest := p.at(), 0.0
				for range 12 { // The lift turns several times.
					p.hold(components.AgentInput{}, framesASecond)
					furthest = max(furthest, math.Hypot(float64(p.at().X-first.X), float64(p.at().Y-first.Y)))
					if name == "lift" {
						p.hold(components.AgentInput{Pressed: jump}, 0)
					}
				}
				if furthest < 4 || furthest > 10 {
					p.t.Errorf("the hero has been carried %v tiles from %v", furthest, first)
				}
			})
		})
	}
}

// emptyArena sends the bots home, and has the player come to life in the middle.
const emptyArena = `
World:OnStart(function() for bot in World:Query("Bot") do bot:Despawn() end end)
Events:OnAdded("Gun", function(fighter) fighter:Add("Position", { x = 96, z = 96 }) end)
`

func TestArenasWalksAndShotsArePredicted(t *testing.T) {
	playFromAfar(t, "arena", emptyArena, func(p *farPlayer) {
		p.hold(components.AgentInput{MoveX: 1, Pressed: fire}, 0)
		p.wantMoveAtOnce()
		shown := p.Shown().World()
		testkit.Equal(p.t, shown.Query(ecs.Filter{Store: shown.Store("tracers")}).Count(), 1)
		testkit.Equal(p.t, p.heard["shot"], 1)
		for range 30 {
			p.wait(25 + p.random.IntN(20))
			p.hold(components.AgentInput{MoveX: 0.5 + p.axis()/2, MoveY: 0.5 + p.axis(), Yaw: 180 * p.axis(), Pressed: fire}, 0)
		}
		p.wait(framesASecond)
		testkit.Equal(p.t, p.heard["shot"], 31)
	})
}

func TestArenasShotsHitARunnerWhereItIsShown(t *testing.T) {
	const runner = `
World:OnStart(function()
  World:Spawn({ NetComponent = {}, Position = { x = 90, z = 97.5 }, Velocity = { x = 6 }, Collider = { width = 0.4 }, Health = { current = 100 }, Blue = {} })
end)
World:System("pace", { query = { "Position", "Velocity" }, without = "Gun", each = function(position, velocity)
  if (position.x - 96) * velocity.x > 36 then velocity.x = -velocity.x end
end })`
	playFromAfar(t, "arena", emptyArena+runner, func(p *farPlayer) {
		find := func(world *ecs.World) ecs.Entity {
			return ecs.NewQuery1[components.Health](world, ecs.Without[components.Owner]()).First()
		}
		for range 4 {
			shown := p.Shown().World()
			from, to := p.at(), *ecs.NewMap[components.Position](shown).Get(find(shown))
			yaw := math.Atan2(float64(to.X-from.X), float64(to.Z-from.Z)) * 180 / math.Pi
			p.hold(components.AgentInput{Yaw: float32(yaw), Pressed: fire}, 37)
		}
		testkit.Equal(p.t, ecs.NewMap[components.Health](p.World()).Get(find(p.World())).Current, 20)
	})
}
