package predict

import (
	"github.com/tickwire/tickwire/ecs"
)

// A follower brings the predicted world back to the replica's state. It copies only the components that have
// changed in one of the two worlds since it last did so.
type follower struct {
	replica, world *ecs.World
	versions       [2]uint64 // the two worlds' schema versions when the links were made
	links          []link    // by the id of the predicted world's component
	counterparts   []*link   // by the id of the replica's component; nil if the predicted world lacks it

	confirmed, predicted *ecs.Watcher // on the replica, and on the predicted world
	empty                *ecs.Query   // the predicted world's entities without components, which no watcher sees

	stale  []part
	listed map[part]bool
}

// A link joins a component of the predicted world to the replica's component of that name.
type link struct {
	component *ecs.Component
	source    *ecs.Component // nil if the server does not send the component
	add       []any          // the argument with which World.Add adds the component
	written   uint64         // a bit for each field that a predicted rule has ever changed

	fromSource, within *ecs.Copier
}

// A part is one component of one entity.
type part struct {
	entity ecs.Entity
	link   *link
}

func newFollower(replica, world *ecs.World) *follower {
	world.Follow()
	return &follower{replica: replica, world: world, listed: map[part]bool{}}
}

func (f *follower) schemaVersions() [2]uint64 {
	return [2]uint64{f.replica.SchemaVersion(), f.world.SchemaVersion()}
}

// isBound reports whether the links fit the schemas, which change when the program registers a Go struct.
func (f *follower) isBound() bool { return f.links != nil && f.versions == f.schemaVersions() }

// bind makes the links, and empties the predicted world. The next look finds every entity of the replica.
func (f *follower) bind() {
	components := f.world.Components()
	f.versions, f.links, f.counterparts = f.schemaVersions(), make([]link, len(components)), make([]*link, len(f.replica.Components()))
	var sources []*ecs.Component
	for i, c := range components {
		patch, _ := c.Patch(nil) // A patch without values is always valid.
		l := &f.links[i]
		*l = link{component: c, add: []any{patch}, within: ecs.NewCopier(c.Schema(), c.Schema())}
		if source, err := f.replica.Component(c.Name()); err == nil {
			l.source, l.fromSource = source, ecs.NewCopier(c.Schema(), source.Schema())
			f.counterparts[source.ID()], sources = l, append(sources, source)
		}
	}
	for _, e := range f.world.Query(ecs.Filter{}).AppendEntities(nil) {
		f.world.Forget(e)
	}
	f.confirmed = f.replica.NewWatcher(ecs.WatchConfig{Values: sources})
	f.predicted = f.world.NewWatcher(ecs.WatchConfig{Values: components})
	f.empty = f.world.Query(ecs.Filter{Without: components})
	f.stale = f.stale[:0]
	clear(f.listed)
}

// look finds what has changed in either world since the last look. It reports whether all of that was a change of
// values in objects that isOwn accepts.
func (f *follower) look(isOwn func(ecs.Entity) bool) (onlyOwn bool) {
	onlyOwn = true
	note := func(e ecs.Entity, l *link, isValue bool) {
		onlyOwn = onlyOwn && isValue && isOwn(e)
		if p := (part{e, l}); !f.listed[p] {
			f.listed[p], f.stale = true, append(f.stale, p)
		}
	}
	f.confirmed.Look(visitor(func(e ecs.Entity, c *ecs.Component, old, _ ecs.Record) {
		note(e, f.counterparts[c.ID()], old.Valid())
	}))
	f.predicted.Look(visitor(func(e ecs.Entity, c *ecs.Component, old, now ecs.Record) {
		l := &f.links[c.ID()]
		if old.Valid() {
			l.written |= l.within.Differences(old, now)
		}
		note(e, l, old.Valid())
	}))
	return onlyOwn
}

// restore makes the predicted world equal the replica in all that look has found. Despawns go first, because an
// index can pass to a new entity.
func (f *follower) restore() error {
	f.empty.Despawn()
	for _, p := range f.stale {
		if isLocal(p.entity) {
			f.world.Despawn(p.entity)
		} else if !f.replica.Alive(p.entity) {
			f.world.Forget(p.entity)
		}
	}
	for _, p := range f.stale {
		if !f.replica.Alive(p.entity) {
			continue
		}
		if err := f.restorePart(p); err != nil {
			return err
		}
	}
	f.stale = f.stale[:0]
	clear(f.listed)
	f.predicted.Look(visitor(nil))
	return nil
}

func (f *follower) restorePart(p part) error {
	e, l := p.entity, p.link
	if !f.world.Alive(e) {
		return f.spawn(e)
	}
	source := f.source(e, l)
	if !source.Valid() {
		f.world.Remove(e, l.component)
		return nil
	}
	if !f.world.Has(e, l.component) {
		if err := f.world.Add(e, l.add...); err != nil {
			return err
		}
	}
	l.fromSource.Copy(f.world.Get(e, l.component), source)
	l.component.Touch(e)
	l.component.NoteWrite(e)
	return nil
}

// source returns the replica's value of a part, which is not valid if the replica has none.
func (f *follower) source(e ecs.Entity, l *link) ecs.Record {
	if l.source == nil {
		return ecs.Record{}
	}
	return f.replica.Get(e, l.source)
}

// spawn copies a whole entity from the replica.
func (f *follower) spawn(e ecs.Entity) error {
	table, _ := f.replica.Locate(e)
	asset, err := f.asset(f.replica.AssetOf(e))
	if err == nil {
		err = f.world.Store(table.Store().Name()).SpawnAs(e, asset)
	}
	for _, c := range table.Components() {
		if l := f.counterparts[c.ID()]; l != nil && err == nil {
			err = f.restorePart(part{e, l})
		}
	}
	if err != nil {
		return err
	}
	spawned, _ := f.world.Locate(e)
	for _, c := range spawned.Components() { // The asset may have brought more than the entity has.
		if !f.source(e, &f.links[c.ID()]).Valid() {
			f.world.Remove(e, c)
		}
	}
	return nil
}

// asset returns the predicted world's asset with the name of one of the replica's. An asset that the rules do not
// spawn is defined without components, so that they can ask where an entity comes from.
func (f *follower) asset(named *ecs.Template) (*ecs.Template, error) {
	if named == nil {
		return nil, nil
	}
	if asset, unknown := f.world.Asset(named.Name()); unknown == nil {
		return asset, nil
	}
	return f.world.DefineAsset(named.Name(), "")
}

// isLocal reports whether the client, and not the server, has made an id.
func isLocal(e ecs.Entity) bool { return e.Generation() >= ecs.LocalGeneration }

// A visitor is an ecs.Visitor with one function for all that a watcher finds. The records are valid only for a
// change of value. A nil visitor ignores everything.
type visitor func(e ecs.Entity, c *ecs.Component, old, now ecs.Record)

func (v visitor) Removed(e ecs.Entity, c *ecs.Component, _ ecs.Record, _ *ecs.Table) {
	if v != nil {
		v(e, c, ecs.Record{}, ecs.Record{})
	}
}

func (v visitor) Added(e ecs.Entity, c *ecs.Component, now ecs.Record, in *ecs.Table) {
	v.Removed(e, c, now, in)
}

func (v visitor) Changed(b ecs.Block) {
	if v == nil {
		return
	}
	for row := range b.Rows() {
		v(b.Table.Entities()[row], b.Component, b.Old(row), b.Table.Record(b.Component, row))
	}
}
