package ecs

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// maxTouched is how many edited entities an Index lists before it gives up the list and
// compares the whole column instead.
const maxTouched = 256

// Index finds the entities that refer to a given entity through one reference field, without scanning the world.
// Spawns and adds show up in the index at once. A write through a pointer or a Record shows up only after
// Component.Touch or Expire.
type Index struct {
	world     *World
	component *Component
	field     string
	tracker   *Tracker
	sources   map[Entity]*sources // by target
	touched   []Entity            // the edited entities that sources does not reflect yet
	expired   atomic.Bool         // any thread of a frozen world may set it

	version    uint64 // counts the writes to references that the index has learnt of
	selections map[selectionKey]selection
}

// sources lists the entities that refer to one target. The list may hold duplicates, and entities that no longer
// refer to the target.
type sources struct {
	entities []Entity
	stale    int
}

// Index returns the index of a field of type entity or entity[].
func (w *World) Index(c *Component, field string) (*Index, error) {
	f, err := c.schema.Field(field)
	if err != nil {
		return nil, err
	}
	if f.Kind != Ref {
		return nil, fmt.Errorf("%s.%s is of type %s, not entity", c.Name(), field, f.Type())
	}
	if i := slices.IndexFunc(c.indexes, func(x *Index) bool { return x.field == field }); i >= 0 {
		return c.indexes[i], nil
	}
	if w.frozen {
		return nil, ErrFrozen
	}
	x := &Index{world: w, component: c, field: field}
	x.reset()
	c.indexes = append(c.indexes, x)
	w.indexes++
	return x, nil
}

// reset empties the index, so that its next lookup rebuilds it.
func (x *Index) reset() {
	x.tracker, x.sources = x.world.NewTracker(x.component), map[Entity]*sources{}
	x.selections = map[selectionKey]selection{}
	x.Expire()
}

// Touch tells the component's indexes that a reference of e has been written.
func (c *Component) Touch(e Entity) {
	for _, x := range c.indexes {
		x.touch(e)
	}
}

func (x *Index) touch(e Entity) {
	switch {
	case x.expired.Load():
	case x.world.frozen || len(x.touched) == maxTouched:
		x.Expire()
	default:
		x.touched = append(x.touched, e)
		x.version++
	}
}

func (c *Component) touchMany() {
	for _, x := range c.indexes {
		x.Expire()
	}
}

// Expire marks the index as stale, so that its next lookup first checks the whole component for changed references.
func (x *Index) Expire() {
	if !x.expired.Load() { // An atomic load is much cheaper than a store.
		x.expired.Store(true)
	}
}

// AppendSources appends the entities that refer to target, in order of id. The
// target may be gone. It panics in a frozen world, where the index cannot catch up.
func (x *Index) AppendSources(dst []Entity, target Entity) []Entity {
	x.catchUp()
	first := len(dst)
	if s := x.sources[target]; s != nil {
		dst = append(dst, s.entities...)
	}
	dst = append(dst, x.touched...)
	return dst[:first+len(x.confirm(dst[first:], target))]
}

// Refers reports whether source refers to target now.
func (x *Index) Refers(source, target Entity) bool {
	return target != None && slices.Contains(x.targets(x.world.Peek(source, x.component)), target)
}

// confirm returns the candidates that really refer to target, sorted and without duplicates.
func (x *Index) confirm(candidates []Entity, target Entity) []Entity {
	candidates = slices.DeleteFunc(candidates, func(e Entity) bool { return !x.Refers(e, target) })
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func (x *Index) targets(r Record) []Entity {
	if !r.Valid() {
		return nil
	}
	f := r.schema.byName[x.field]
	if f == nil || f.Kind != Ref {
		return nil
	}
	return references(r, f)
}

// references returns what a field of type entity or entity[] holds.
func references(r Record, f *Field) []Entity {
	if f.List {
		return *(*[]Entity)(r.cell(f))
	}
	return sliceAt[Entity](r.cell(f), 1)
}

func (x *Index) catchUp() {
	x.world.refuseIfFrozen()
	if x.expired.Load() {
		x.refresh()
	}
}

func (x *Index) refresh() {
	for _, change := range x.tracker.Changes() {
		before, after := x.targets(change.Old), x.targets(change.New)
		if slices.Equal(before, after) {
			continue
		}
		x.version++
		for _, target := range after {
			x.link(change.Entity, target)
		}
		for _, target := range before {
			x.unlink(target)
		}
	}
	x.touched = x.touched[:0]
	x.expired.Store(false)
}

func (x *Index) link(source, target Entity) {
	if target == None {
		return
	}
	s := x.sources[target]
	if s == nil {
		s = &sources{}
		x.sources[target] = s
	}
	s.entities = append(s.entities, source)
}

// unlink notes that one entry in the list of target's sources is stale. Once half of the entries are stale, it
// removes the stale entries.
func (x *Index) unlink(target Entity) {
	s := x.sources[target]
	if s == nil {
		return
	}
	if s.stale++; 2*s.stale >= len(s.entities) {
		s.entities, s.stale = x.confirm(s.entities, target), 0
	}
	if len(s.entities) == 0 {
		delete(x.sources, target)
	}
}
