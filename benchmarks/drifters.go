package benchmarks

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

const (
	fieldSide  = 1000
	driftSpeed = 5 // units a second
)

type (
	stats struct{ HP, Team int32 }
	drift struct {
		X, Y float32 `net:"never"`
	}
)

// drifters is the world of most replication workloads. They start in one table.
type drifters struct {
	world  *ecs.World
	query  *ecs.Query2[components.Position, drift]
	random *rand.Rand
	side   float32 // of the square that they start in
	rows   []int32 // every row once, in the order that pick has left them in

	dt       float32
	movePart func(ecs.Table2[components.Position, drift]) // made once, so that a tick allocates nothing
}

// withDrifters makes a scenarioBuilder from a function that gets a populated world.
func withDrifters(write func(*drifters) scenario) scenarioBuilder {
	return func(room *systems.Room, entities int) (scenario, error) {
		d, err := newDrifters(room.World(), entities, fieldSide)
		if err != nil {
			return scenario{}, err
		}
		return write(d), nil
	}
}

func newDrifters(w *ecs.World, entities int, side float32) (*drifters, error) {
	d := &drifters{world: w, query: ecs.NewQuery2[components.Position, drift](w), random: rand.New(rand.NewPCG(1, 2)), side: side, rows: make([]int32, entities)}
	d.movePart = func(part ecs.Table2[components.Position, drift]) {
		pos, vel := part.Columns()
		dt := d.dt
		for row := range pos {
			advance(&pos[row], vel[row], dt)
		}
	}
	for row := range d.rows {
		d.rows[row] = int32(row)
		if err := d.spawn(); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *drifters) spawn() error {
	at := components.Position{X: d.random.Float32() * d.side, Y: d.random.Float32() * d.side}
	_, err := d.world.Spawn(nil, components.NetComponent{}, at, stats{1 + d.random.Int32N(100), d.random.Int32N(4)}, d.heading())
	return err
}

func (d *drifters) heading() drift { return towards(d.random.Float64() * 2 * math.Pi) }

func towards(radians float64) drift {
	y, x := math.Sincos(radians)
	return drift{float32(x * driftSpeed), float32(y * driftSpeed)}
}

// share returns a slice with room for the given percentage of the rows, for pick to fill.
func (d *drifters) share(percent int) []int32 { return d.rows[:len(d.rows)*percent/100] }

// pick fills a share with different random rows.
func (d *drifters) pick(share []int32) {
	for i := range share {
		j := i + d.random.IntN(len(d.rows)-i)
		d.rows[i], d.rows[j] = d.rows[j], d.rows[i]
	}
}

// drawTurns picks the entities that turn, and their new headings.
func (d *drifters) drawTurns(turning []int32, headings []drift) {
	d.pick(turning)
	for i := range headings {
		headings[i] = d.heading()
	}
}

// A turn gives the entity in a row a new heading.
type turn struct {
	row int
	to  drift
}

// In swarm the entities turn in the order of their rows, as in a game that draws a random
// number for each entity.
var swarm = withDrifters(func(d *drifters) scenario {
	turning := d.share(5)
	headings, turns := make([]drift, len(turning)), make([]turn, len(turning))
	steer := func(part ecs.Table2[components.Position, drift]) {
		_, vel := part.Columns()
		next, _ := slices.BinarySearchFunc(turns, part.First(), func(t turn, row int) int { return t.row - row })
		for ; next < len(turns) && turns[next].row < part.First()+len(vel); next++ {
			vel[turns[next].row-part.First()] = turns[next].to
		}
		d.movePart(part)
	}
	return scenario{
		changed: len(d.rows), warmUp: 1,
		draw: func() {
			d.drawTurns(turning, headings)
			for i, row := range turning {
				turns[i] = turn{int(row), headings[i]}
			}
			slices.SortFunc(turns, func(a, b turn) int { return a.row - b.row })
		},
		play: func(tick *systems.Tick) error {
			d.dt = tick.Delta
			d.query.Parallel(steer)
			return nil
		},
	}
})

func (d *drifters) move(dt float32) {
	d.dt = dt
	d.query.Parallel(d.movePart)
}

// advance rounds each product, so that every processor sends the same bytes.
func advance(p *components.Position, v drift, dt float32) {
	p.X += float32(v.X * dt)
	p.Y += float32(v.Y * dt)
}

var sparse = withDrifters(func(d *drifters) scenario {
	moving := d.share(10)
	return scenario{
		changed: len(moving),
		warmUp:  60, // then all but 0.2% have moved
		draw:    func() { d.pick(moving) },
		play: func(tick *systems.Tick) error {
			for table := range d.query.Tables() {
				pos, vel := table.Columns()
				for _, row := range moving {
					advance(&pos[row], vel[row], tick.Delta)
				}
			}
			return nil
		},
	}
})

var jitter = withDrifters(func(d *drifters) scenario {
	steps, doomed := make([]drift, len(d.rows)), d.share(1)
	return scenario{
		changed: len(d.rows), warmUp: 1,
		draw: func() {
			d.pick(doomed)
			for i := range steps {
				steps[i] = drift{d.random.Float32() - 0.5, d.random.Float32() - 0.5}
			}
		},
		play: func(*systems.Tick) (err error) {
			for table := range d.query.Tables() {
				pos, _ := table.Columns()
				for row := range pos {
					advance(&pos[row], steps[row], 1)
				}
				for _, row := range doomed {
					d.world.Despawn(table.Entities()[row])
				}
			}
			for i := 0; i < len(doomed) && err == nil; i++ {
				err = d.spawn()
			}
			return err
		},
	}
})

// In idle, Go code has held the columns, as in any game whose Go systems move things. So the room has to compare them.
var idle = withDrifters(func(d *drifters) scenario {
	d.move(0)
	for table := range ecs.NewQuery1[stats](d.world).Tables() {
		table.Columns()
	}
	return scenario{draw: func() {}, play: func(*systems.Tick) error { return nil }}
})
