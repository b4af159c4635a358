package encoder

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/systems/visibility"
)

// shardSize is how many entity indexes one shared feed spans. It bounds the work
// of one snapshot, so that a large world can reach a new client over several ticks.
const shardSize = 1 << 15

// Encoder encodes the changes of one world. It must be replaced when the world's component types change.
type Encoder struct {
	world       *ecs.World
	views       *visibility.Views
	watcher     *ecs.Watcher
	schemas     []*ecs.Schema
	channels    []*delta.Channel
	tracks      []*track     // by channel; those of the exact channels come with exact
	byComponent [][]*track   // by component id, without the exact channels
	exact       *exactValues // nil until a viewer needs exact values

	shared   []*sharedFeed // sorted by store name and shard, so that the order reveals nothing about hidden activity
	byShard  map[shard]*sharedFeed
	last     *sharedFeed   // caches the last result of feedFor
	editions []*sharedFeed // oldest first

	tick         uint64
	restructured bitset // the entities that have gained or lost a component, or changed feed
	viewsVersion uint64
	renamings    uint64 // the views' count of renamings when the encoder was made
	refsStale    bool   // A reference, or who sees its target, may have changed.
	refsChanged  bool   // A reference may have changed, or a target may have become or ceased to be public.
	secrets      secrets
	budget       snapshotBudget
	newViewers   int                             // how many viewers were made in this tick
	spaces       [parallel.MaxThreads]*workspace // by thread, as they are needed
	team         parallel.Team
	viewers      []*Viewer // the viewers that Prepare is working on
	meter        *Meter    // nil unless this tick's bits are counted
}

// A shard is the part of a store that one shared feed covers: shardSize consecutive indexes.
type shard struct {
	store  *ecs.Store
	number uint32
}

// New returns an encoder for the components that the world has now.
func New(world *ecs.World, views *visibility.Views) *Encoder {
	e := &Encoder{world: world, views: views, renamings: views.Renamings(), byShard: map[shard]*sharedFeed{}}
	for _, c := range world.Components() {
		e.schemas = append(e.schemas, c.Schema())
	}
	e.byComponent = make([][]*track, len(e.schemas))
	watch := ecs.WatchConfig{Filter: ecs.NewFilter(world, ecs.With[components.NetComponent]()), Presence: world.Components()}
	serial := map[*ecs.Component]bool{}
	e.channels = delta.Channels(e.schemas)
	for _, channel := range e.channels {
		if channel.ExactOf != nil {
			break
		}
		c, siblings := world.Components()[channel.Component], e.byComponent[channel.Component]
		t := newTrack(channel, c)
		if channel.Overlay {
			t = newOverlayTrack(channel, siblings[0])
		}
		if channel.Lanes+len(channel.Series) > 0 {
			watch.Values = append(watch.Values, c)
		}
		if len(channel.Series) > 0 {
			serial[c] = true // A series lists its edits in order, so only one thread may compare it.
		}
		e.tracks, e.byComponent[channel.Component] = append(e.tracks, t), append(siblings, t)
	}
	watch.Parallel = slices.DeleteFunc(slices.Clone(watch.Values), func(c *ecs.Component) bool { return serial[c] })
	e.watcher = world.NewWatcher(watch)
	return e
}

// Schemas returns the components, in the order that channels are numbered by.
func (e *Encoder) Schemas() []*ecs.Schema { return e.schemas }

// HasStaleNames reports whether the asset names that players may be told have changed since the
// feeds were filled. The encoder must then be replaced.
func (e *Encoder) HasStaleNames() bool { return e.renamings != e.views.Renamings() }

// BeginTick finds what has changed, and encodes the shared feeds. The views must be up to date.
// Unless meter is nil, it counts the bits of this tick's updates.
func (e *Encoder) BeginTick(tick uint64, meter *Meter) {
	e.tick, e.meter, e.budget, e.newViewers = tick, meter, fullBudget, 0
	e.refsChanged = len(e.views.CommonChanges()) > 0 || slices.ContainsFunc(e.shared, (*sharedFeed).publicityHasChanged)
	e.watcher.Look((*detector)(e))
	e.gatherChanged()
	e.refsStale, e.viewsVersion = e.refsChanged || e.viewsVersion != e.views.Version(), e.views.Version()
	for _, entity := range e.views.CommonChanges() {
		if table, _ := e.world.Locate(entity); table != nil {
			e.restructure(entity, table.Store())
		}
	}
	if e.exact != nil {
		e.exact.settle()
	}
	if e.refsStale {
		e.secrets.reset()
	}
	e.updateShared()
	if e.refsStale {
		e.gatherSecrets()
		e.secrets.sort(e.views)
	}
}

// EndTick forgets the tick's changes, once every viewer has had them.
func (e *Encoder) EndTick() {
	e.restructured.reset()
	for space := range e.usedSpaces {
		space.endTick()
	}
	for _, t := range e.tracks {
		t.endTick()
	}
	for _, f := range e.shared {
		f.endTick()
	}
	for _, f := range e.editions {
		f.endTick()
	}
	e.pruneEditions()
}

// restructure notes that an entity may belong in other feeds or channels now.
func (e *Encoder) restructure(entity ecs.Entity, store *ecs.Store) {
	e.restructured.add(entity.Index())
	if e.exact != nil {
		e.exact.restructure(entity)
	}
	f := e.feedFor(shard{store, entity.Index() / shardSize}, e.views.Common(entity))
	if f != nil && (len(f.touched) == 0 || f.touched[len(f.touched)-1] != entity) {
		f.touched = append(f.touched, entity)
	}
}

func (e *Encoder) feedFor(s shard, create bool) *sharedFeed {
	if e.last != nil && e.last.shard == s {
		return e.last
	}
	f := e.byShard[s]
	if f == nil && create {
		f = newSharedFeed(e, s)
		at, _ := slices.BinarySearchFunc(e.shared, s, func(other *sharedFeed, s shard) int {
			return cmp.Or(cmp.Compare(other.store.Name(), s.store.Name()), cmp.Compare(other.number, s.number))
		})
		e.shared, e.byShard[s] = slices.Insert(e.shared, at, f), f
	}
	e.last = f
	return f
}
