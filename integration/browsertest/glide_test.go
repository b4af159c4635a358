package browsertest_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/integration/browsertest"
)

func TestFiguresGlideBetweenTicks(t *testing.T) {
	page := browsertest.OpenSources(t)
	// halfway gives an object one state a tick, and says how it is drawn half a tick after the last.
	page.Run(`Promise.all([import("/internal/web/static/stock/figure.js"), import("/js/src/playback.js")]).then(([{ Figure }, { Playback }]) => {
		window.halfway = (...states) => {
			const [first, ...others] = states.map(({ x, speed, ...shape }) => ({ id: 1, components: {
				Position: x === undefined ? undefined : { x, y: 0, z: 0 },
				Velocity: speed && { x: speed, y: 0, z: 0 },
				Shape: { kind: shape.points ? "path" : "box", size: 1, color: "red", rotation: 0, smooth: -1, ...shape },
			} }))
			const playback = new Playback([first], 0, 10, 0), figure = new Figure(playback.entities.get(1))
			figure.update("y")
			let time = 0
			const drawUntil = end => {
				for (; time < end; time++) {
					playback.advance(time + 1)
					figure.update("y", { start: time, tickMs: 100 })
				}
			}
			others.forEach((entity, i) => {
				for (const name in entity.components) playback.note(entity, name)
				playback.endTick(i + 1, time)
				drawUntil(time + (i === others.length - 1 ? 52 : 100))
			})
			return figure.trail?.at(time) ?? [figure.x.at(time), figure.rotation.at(time)]
		}
	})`)
	for _, c := range []struct {
		what, states string
		want         []float64
	}{
		{"a new object", `{x: 50}`, []float64{50, 0}},
		{"a step", `{x: 0}, {x: 1}`, []float64{0.5, 0}},
		{"a teleport", `{x: 0}, {x: 1}, {x: 40}`, []float64{40, 0}},
		{"a bullet", `{x: 0, speed: 200}, {x: 20, speed: 200}`, []float64{10, 0}},
		{"a bullet without Velocity", `{x: 0}, {x: 20}, {x: 40}`, []float64{30, 0}},
		{"smooth 0", `{x: 0}, {x: 1, smooth: 0}`, []float64{1, 0}},
		{"a long glide", `{x: 0}, {x: 40, smooth: 0.5}`, []float64{4, 0}},
		{"a turn past north", `{x: 0, rotation: 350}, {x: 0, rotation: 50}`, []float64{0, 20}},
		{"a snake at a corner", `{points: [0,0, 1,0, 2,0]}, {points: [1,0, 2,0, 2,1]}`, []float64{0.5, 0, 1, 0, 2, 0, 2, 0.5}},
		{"its next step", `{points: [0,0, 1,0]}, {points: [1,0, 1,1]}, {points: [1,1, 2,1]}`, []float64{1, 0.5, 1, 1, 1.5, 1}},
		{"a growing snake", `{points: [0,0, 1,0]}, {points: [0,0, 1,0, 2,0]}`, []float64{0, 0, 1, 0, 1.5, 0}},
		{"a snake listed head first", `{points: [2,0, 1,0, 0,0]}, {points: [2,1, 2,0, 1,0]}`, []float64{0.5, 0, 1, 0, 2, 0, 2, 0.5}},
		{"a snake's new life", `{points: [0,0, 1,0]}, {points: []}, {points: [8,8, 9,8], smooth: 1}`, []float64{8, 8, 9, 8}},
		{"a swinging line", `{points: [0,0, 2,0]}, {points: [0,0, 2,1]}`, []float64{0, 0, 2, 0.5}},
	} {
		// The playhead is still settling, and a figure's own glides last a tenth of a tick longer than a tick.
		isNear := func(got, want float64) bool { return math.Abs(got-want) <= max(0.05*math.Abs(want), 0.1) }
		if got := browsertest.Eval[[]float64](page, "halfway("+c.states+")"); !slices.EqualFunc(got, c.want, isNear) {
			t.Errorf("%s is drawn at %v, want %v", c.what, got, c.want)
		}
	}
}
