package shown

import (
	"maps"
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// Source is for Tickwire's own packages. It is what a view needs of a replica.
type Source interface {
	World() *ecs.World
	Tick() uint64
	Epoch() uint64
	Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool
}

// View holds the objects as they are drawn. Only its [Updater] changes it. It is not safe for concurrent use.
type View struct {
	source  Source
	stage   *stage
	maps    *space.Maps
	overlay *overlay
	tick    float64
	version uint64
}

// World returns the shown objects, which are for reading, as those of a replica are. They have the replica's ids,
// except that a predicted spawn has an id of its own, which it keeps once it is confirmed.
func (v *View) World() *ecs.World { return v.stage.world }

// Maps gives read access to the part of the tile map that is shown.
func (v *View) Maps() *space.Maps { return v.maps }

// Tick returns the tick, with a fraction, at which the objects that are not predicted are shown.
func (v *View) Tick() float64 { return v.tick }

// Own lists the predicted objects. The list is valid until the view changes.
func (v *View) Own() []ecs.Entity { return v.overlay.own }

// Version changes whenever more than positions and rotations may have changed.
func (v *View) Version() uint64 { return v.version }

// ID returns the id under which an object of the replica is shown.
func (v *View) ID(confirmed ecs.Entity) ecs.Entity { return v.overlay.shownID(confirmed) }

// ConfirmedID returns the id that a shown object has in the replica and in commands. It returns None for a
// predicted spawn that has not been confirmed.
func (v *View) ConfirmedID(e ecs.Entity) ecs.Entity {
	if !isAlias(e) {
		return e
	}
	return v.overlay.aliases.byAlias[e]
}

// Sent reports whether the player may read a field of a shown object's component.
func (v *View) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	if has := v.World().Has(e, c); !has || f.Send == ecs.SendAll || f.Send == ecs.SendNever {
		return has && f.Send == ecs.SendAll
	}
	confirmed, err := v.source.World().Component(c.Name())
	if server := v.ConfirmedID(e); err == nil && v.source.World().Has(server, confirmed) {
		return v.source.Sent(server, confirmed, f)
	}
	return isAlias(e) || v.overlay.actors[e] != nil
}

// Differences is for Tickwire's own packages. It says how the view differs from a plain playback of the replica: the
// hidden objects of the replica are left out, and the changed objects of the view are added or take their namesakes' places.
func (v *View) Differences() (hidden, changed []ecs.Entity) {
	o := v.overlay
	hidden = slices.AppendSeq(slices.Collect(maps.Keys(o.covered)), maps.Keys(o.aliases.byServer))
	changed = slices.AppendSeq(slices.AppendSeq(slices.Clone(o.own), maps.Keys(o.aliases.byAlias)), maps.Keys(v.stage.referrers))
	slices.Sort(changed)
	return hidden, slices.DeleteFunc(slices.Compact(changed), func(e ecs.Entity) bool { return !v.World().Alive(e) })
}

// Updater is for Tickwire's own packages. It moves a view on. The client keeps the updater, and hands only the
// [View] to the program.
type Updater struct {
	*View
	tickRate      int
	epoch, newest uint64
	recorder      recorder
	playhead      playhead
	playback      playback
	everything    *ecs.Query
}

// NewUpdater returns the updater of a new view, which shows the source as it is.
func NewUpdater(source Source, tickRate int, now time.Time) *Updater {
	s := newStage(tickRate)
	u := &Updater{View: &View{source: source, stage: s, maps: space.NewMaps(s.world)}, tickRate: tickRate}
	u.everything = s.world.Query(ecs.Filter{})
	u.startOver(now)
	return u
}

// StartAfresh shows the source as it is, after it has become another room.
func (u *Updater) StartAfresh(tickRate int, now time.Time) {
	u.tickRate, u.stage.tickRate = tickRate, float64(tickRate)
	u.startOver(now)
}

func (u *Updater) startOver(now time.Time) {
	u.everything.Despawn()
	u.epoch, u.newest, u.tick = u.source.Epoch(), u.source.Tick(), float64(u.source.Tick())
	clear(u.stage.referrers)
	u.stage.rename, u.overlay = nil, newOverlay(u.stage, u.source.World())
	u.recorder = recorder{world: u.source.World()}
	u.playhead, u.playback = newPlayhead(u.tickRate, u.newest, now), newPlayback(u.stage, u.overlay, u.newest)
	u.record()
	u.playback.applyNext()
	u.changed()
}

// Arrive takes in the tick that the source has just advanced to, which reached the client at the given time.
func (u *Updater) Arrive(at time.Time) {
	if u.source.Epoch() != u.epoch || u.source.Tick() < u.newest {
		u.startOver(at)
		return
	}
	if u.source.Tick() == u.newest { // A keyframe has repeated the tick, as after a reconnect to a paused room.
		u.record()
		for len(u.playback.queue) > 0 {
			u.playback.applyNext()
		}
		u.changed()
		return
	}
	u.newest = u.source.Tick()
	u.playhead.arrive(u.newest, at)
	if u.record(); len(u.playback.queue) > maxQueued {
		u.playback.applyNext()
		u.changed()
	}
}

func (u *Updater) record() {
	u.playback.queue = append(u.playback.queue, queuedTick{u.newest, u.recorder.record(u.stage)})
	u.stage.followSchemas()
}

// Show brings the view to a time. The prediction is nil if there is none. The fraction says how much of the time from
// the newest predicted tick to the next has passed.
func (u *Updater) Show(now time.Time, prediction Prediction, fraction float64) {
	u.ShowTick(u.playhead.advance(now), now, prediction, fraction)
}

// ShowTick is Show for a caller that has a playhead of its own, which is at a fractional tick.
func (u *Updater) ShowTick(tick float64, now time.Time, prediction Prediction, fraction float64) {
	u.stage.followSchemas()
	end, predicted := u.playback.end, u.overlay.follow(prediction)
	u.tick = u.playback.show(min(tick, float64(u.newest)))
	if predicted || u.playback.end != end {
		u.overlay.handBack()
		u.followAssets()
		maps.DeleteFunc(u.stage.referrers, func(e ecs.Entity, _ bool) bool { return !u.World().Alive(e) })
		u.changed()
	}
	u.overlay.place(now, fraction)
}

// followAssets copies the objects again whose asset has another name in the replica. That happens when the player
// joins or leaves an object's team, since assets' names may be hidden from other players.
func (u *Updater) followAssets() {
	var renamed []ecs.Entity
	replica := u.source.World()
	for table := range u.everything.Tables() {
		for _, e := range table.Entities() {
			if replica.Alive(e) && replica.AssetOf(e).Name() != u.World().AssetOf(e).Name() && !u.overlay.covered[e] {
				renamed = append(renamed, e)
			}
		}
	}
	for _, e := range renamed {
		u.stage.copyObject(e, replica, e)
	}
}

func (u *Updater) changed() {
	u.version++
	u.maps.Adopt()
	u.stage.followSchemas()
}
