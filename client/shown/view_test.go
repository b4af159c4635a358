package shown

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type Leash struct{ To ecs.Entity }

// A rig is a replica and a prediction that a test writes by hand, with a view of them.
type rig struct {
	*Updater
	t           *testing.T
	replica     *ecs.World
	tick, epoch uint64
	now         time.Time
	guess       *guess
}

type source struct{ *rig }

func (s source) World() *ecs.World                              { return s.replica }
func (s source) Tick() uint64                                   { return s.tick }
func (s source) Epoch() uint64                                  { return s.epoch }
func (source) Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool { return true }

type guess struct {
	world   *ecs.World
	version uint64
	objects []predict.Object
	errors  map[ecs.Entity]components.Position
	covered []ecs.Entity
}

func (g *guess) World() *ecs.World                                { return g.world }
func (g *guess) Version() uint64                                  { return g.version }
func (g *guess) Objects() []predict.Object                        { return g.objects }
func (*guess) Previous(predict.Object, *ecs.Component) ecs.Record { return ecs.Record{} }
func (g *guess) Covers(e ecs.Entity) bool                         { return slices.Contains(g.covered, e) }
func (*guess) ID(e ecs.Entity) ecs.Entity                         { return e }

func (g *guess) TakeErrors(report func(ecs.Entity, components.Position)) {
	for id, by := range g.errors {
		report(id, by)
	}
	clear(g.errors)
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, replica: ecs.NewWorld(ecs.Config{}), tick: 1, now: noon, guess: &guess{world: ecs.NewWorld(ecs.Config{})}}
	ecs.NewMap[components.Position](r.replica)
	r.Updater = NewUpdater(source{r}, tickRate, r.now)
	return r
}

func (r *rig) spawn(w *ecs.World, values ...any) ecs.Entity {
	e, err := w.Spawn(nil, values...)
	testkit.NoError(r.t, err)
	return e
}

func (r *rig) move(e ecs.Entity, x float32) { ecs.NewMap[components.Position](r.replica).Get(e).X = x }

// confirm ends a tick, and then shows the time until the next in two frames. It calls check after each.
func (r *rig) confirm(check func()) {
	r.tick++
	r.Arrive(r.now)
	for range 2 {
		r.frame(frameTime, 1)
		if check != nil {
			check()
		}
	}
}

func (r *rig) frame(after time.Duration, fraction float64) {
	r.now = r.now.Add(after)
	r.Show(r.now, r.guess, fraction)
}

// predict makes one object the only predicted one.
func (r *rig) predict(id, server ecs.Entity, before, now float32) {
	e := r.spawn(r.guess.world, components.Position{X: now})
	r.guess.objects = []predict.Object{{ID: id, Entity: e, Server: server, Before: components.Position{X: before}, Now: components.Position{X: now}}}
	r.guess.covered = []ecs.Entity{server}
	r.guess.version++
}

func (r *rig) wantX(e ecs.Entity, want, within float64) {
	r.t.Helper()
	if got := ecs.NewMap[components.Position](r.World()).Get(e); got == nil || math.Abs(float64(got.X)-want) > within {
		r.t.Fatalf("at tick %v the object is shown at %+v, want x = %v", r.Tick(), got, want)
	}
}

func TestOthersAreWhereRewindingToTheDrawnTickPutsThem(t *testing.T) {
	r := newRig(t)
	at := func(tick float64) float64 { return 2 * math.Sin(tick/3) }
	e := r.spawn(r.replica, components.Position{X: float32(at(2))})
	r.confirm(nil)
	between := 0
	for range 60 {
		r.move(e, float32(at(float64(r.tick+1))))
		r.confirm(func() {
			if whole, fraction := math.Modf(r.Tick()); whole >= 2 {
				r.wantX(e, at(whole)+(at(whole+1)-at(whole))*fraction, 1e-5)
				between += int(math.Ceil(fraction))
			}
		})
	}
	if between < 100 {
		t.Errorf("only %d of 120 frames lie between two ticks", between)
	}
}

func TestWhatGlidesAndWhatSnaps(t *testing.T) {
	for name, c := range map[string]struct {
		step, speed, smooth float32
		glides              bool
	}{
		"a step": {1, 0, -1, true}, "a teleport": {40, 0, -1, false}, "a bullet": {20, 600, -1, true}, "smooth 0": {1, 0, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			e := r.spawn(r.replica, components.Position{}, components.Velocity{X: c.speed}, components.Shape{Size: 1, Smooth: c.smooth, Rotation: 350})
			for range 30 {
				r.confirm(nil)
			}
			r.move(e, c.step)
			ecs.NewMap[components.Shape](r.replica).Get(e).Rotation = 10
			r.tick++
			r.Arrive(r.now)
			r.frame(frameTime, 1)
			_, share := math.Modf(r.Tick())
			if !c.glides {
				share = 1
			}
			r.wantX(e, float64(c.step)*share, 1e-4)
			if got := ecs.NewMap[components.Shape](r.World()).Get(e).Rotation; math.Abs(float64(got)-(20*share-10)) > 1e-3 {
				t.Errorf("after %v of the turn from 350 to 10 degrees, the rotation is %v", share, got)
			}
		})
	}
}

func TestACorrectionFadesAndATeleportSnaps(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.replica, components.Position{})
	r.confirm(nil)
	r.predict(e, e, 4, 5)
	r.frame(frameTime, 0.25)
	r.wantX(e, 4.25, 0)

	r.predict(e, e, 4, 4)
	r.guess.errors = map[ecs.Entity]components.Position{e: {X: 1}}
	r.frame(frameTime, 1)
	r.wantX(e, 4.6, 0.1)
	r.frame(100*time.Millisecond-frameTime, 1)
	r.wantX(e, 4.04, 0.02)

	r.predict(e, e, 40, 40)
	r.guess.errors[e] = components.Position{X: -36}
	r.frame(frameTime, 1)
	r.wantX(e, 40, 0)

	r.guess.world, r.guess.version = ecs.NewWorld(ecs.Config{}), r.guess.version+1 // The rules are being reloaded.
	r.frame(frameTime, 1)
	r.wantX(e, 40, 0)
}

func TestAPredictedSpawnStaysOneObject(t *testing.T) {
	r := newRig(t)
	local := ecs.MakeEntity(0, ecs.LocalGeneration+7)
	r.predict(local, ecs.None, 1, 1)
	r.frame(frameTime, 1)
	id := r.Own()[0]
	isAlone := func() {
		t.Helper()
		if got := ecs.NewQuery1[components.Position](r.World()).AppendEntities(nil); !slices.Equal(got, []ecs.Entity{id}) {
			t.Fatalf("%v are shown, want only %v", got, id)
		}
	}
	isAlone()
	testkit.Equal(t, r.ConfirmedID(id), ecs.None)

	server := r.spawn(r.replica, components.Position{X: 1})
	holder := r.spawn(r.replica, Leash{server})
	r.predict(local, server, 2, 3)
	r.confirm(isAlone)
	r.confirm(isAlone)
	r.wantX(id, 3, 0)
	testkit.Equal(t, r.ConfirmedID(id), server)
	testkit.Equal(t, ecs.NewMap[Leash](r.World()).Get(holder).To, id)

	r.guess.objects, r.guess.covered, r.guess.version = nil, nil, r.guess.version+1 // The player does not own the spawn.
	r.move(server, 2)
	r.confirm(isAlone)
	r.confirm(isAlone)
	r.wantX(id, 2, 0)

	r.replica.Despawn(server)
	r.confirm(nil)
	r.confirm(nil)
	testkit.Equal(t, r.World().Len(), 1)
	testkit.Equal(t, len(r.overlay.aliases.byServer)+len(r.overlay.covered), 0)
}

func TestAHiddenTabQueuesFewTicksAndARoomMayGoBack(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.replica, components.Position{})
	for range 1000 {
		r.tick++
		r.move(e, float32(r.tick))
		r.now = r.now.Add(tickTime)
		r.Arrive(r.now)
	}
	testkit.Equal(t, len(r.playback.queue), maxQueued)
	r.frame(frameTime, 1)
	r.wantX(e, float64(r.tick), 1)

	r.tick, r.epoch = 10, 1
	r.move(e, 7)
	r.confirm(func() { r.wantX(e, 7, 0) })
}
