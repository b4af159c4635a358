package netsync_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

func predictedGame(t testing.TB, room systems.Config, config netsync.Config) *game {
	g := declareGame(t, room, config)
	testkit.NoError(t, g.DeclarePredicted(func() error {
		return g.AddSystem(systems.System{Name: "idle", Run: func(*systems.Tick) error { return nil }})
	}))
	testkit.NoError(t, g.Start())
	return g
}

func (g *game) connectPredicting() *stepclient.Peer {
	return g.Connect(testroom.RequestOf(g.T, wire.Hello{Features: wire.FeatureClock | wire.FeaturePrediction}))
}

// checkExact checks that a client which predicts has the exact values that it is due, and other positions rounded.
func (g *game) checkExact(p *stepclient.Peer) (exactValues int) {
	b := g.Builtins()
	for _, e := range p.World().Query(ecs.Filter{}).AppendEntities(nil) {
		isOwn := e == p.Player() || !b.Player.Has(e) && b.Owner.Has(e) && b.Owner.Get(e).Player == p.Player()
		isObstacle := b.Collider.Has(e) && b.Position.Has(e) && (!b.Velocity.Has(e) || b.Collider.Get(e).Response == components.Push)
		table, row := g.world.Locate(e)
		for _, c := range table.Components() {
			twin, _ := p.World().Component(c.Name())
			isMotion := c == b.Position.Component() || c == b.Velocity.Component()
			for _, f := range c.Schema().Fields() {
				twinField, _ := twin.Schema().Field(f.Name)
				got, want := p.World().Get(e, twin).Get(twinField), table.Record(c, row).Get(f)
				switch {
				case f.Precision == 0 || !p.Sent(e, twin, twinField):
					continue
				case isOwn || isObstacle && isMotion:
					exactValues++
				case isMotion:
					want = float32(math.RoundToEven(float64(want.(float32))*100)/100) + 0 // Adding 0 turns -0 into 0.
				default:
					continue
				}
				if fmt.Sprint(got) != fmt.Sprint(want) {
					g.T.Fatalf("tick %d: %s.%s of entity %d is %v, want %v", p.Tick(), c.Name(), f.Name, e, got, want)
				}
			}
		}
	}
	return exactValues
}

func TestExactValuesFollowRandomEdits(t *testing.T) {
	exactValues := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			c := newChaos(predictedGame(t, systems.Config{Sight: seed%2 == 1}, netsync.Config{MaxLag: 100 * time.Millisecond}), seed)
			c.join() // This client does not predict, and shares its feeds with those that do.
			var predicting []*stepclient.Peer
			for tick := range 130 {
				if tick%40 == 5 {
					predicting = append(predicting, c.connectPredicting())
				}
				switch tick {
				case 60:
					c.Stall(predicting[0])
				case 75:
					c.Wake(predicting[0])
				}
				for range c.IntN(4) * c.IntN(12) {
					c.edit()
				}
				if e := c.target(); c.world.Alive(e) {
					testkit.NoError(t, c.world.Add(e, components.Collider{Width: 1, Response: components.Response(c.IntN(4))}))
				}
				c.upheaval()
				c.Step(1)
				for _, p := range predicting {
					if c.IsCurrent(p) {
						exactValues += c.checkExact(p)
					}
				}
			}
		})
	}
	if exactValues < 1000*int(*seeds) && !t.Failed() {
		t.Errorf("only %d exact values were compared", exactValues)
	}
}

func TestExactValuesCostBytesOnlyWhileTheyChangeAndOnlyToThoseWhoPredict(t *testing.T) {
	// play returns the bytes that the owner and an onlooker get while an object moves, and then while it rests.
	play := func(g *game, connect func() *stepclient.Peer) (bytes [2][2]int) {
		peers := [2]*stepclient.Peer{connect(), connect()}
		g.Step(1)
		g.Spawn(net{}, position{X: 9.87654}, components.Collider{Width: 1})
		e := g.Spawn(net{}, position{X: 1.23456}, owner{Player: peers[0].Player()})
		g.Step(1)
		for phase, step := range []float32{0.1234, 0} {
			peers[0].Bytes, peers[1].Bytes = 0, 0
			for range 64 {
				g.Builtins().Position.Get(e).X += step
				g.Step(1)
			}
			bytes[phase] = [2]int{peers[0].Bytes, peers[1].Bytes}
		}
		return bytes
	}
	plain := plainGame(t)
	usual := play(plain, func() *stepclient.Peer { return plain.Connect(netsync.Request{}) })

	g := plainGame(t)
	testkit.DeepEqual(t, play(g, g.connectPredicting), usual)
	g = predictedGame(t, systems.Config{}, netsync.Config{})
	testkit.DeepEqual(t, play(g, func() *stepclient.Peer { return g.Connect(netsync.Request{}) }), usual)

	g = predictedGame(t, systems.Config{}, netsync.Config{})
	exact := play(g, g.connectPredicting)
	testkit.DeepEqual(t, exact[1], usual[1])
	testkit.DeepEqual(t, exact[0][1], usual[0][1])
	if extra := (exact[0][0] - usual[0][0]) / 64; extra < 1 || extra > 14 {
		t.Errorf("one moving field costs its owner %d more bytes a tick", extra)
	}
}
