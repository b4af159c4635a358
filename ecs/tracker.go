package ecs

import "github.com/tickwire/tickwire/internal/scratch"

// ChangeKind says what happened to a component.
type ChangeKind uint8

// A spawn adds each of the entity's components, and a despawn removes them.
const (
	Added ChangeKind = iota
	Changed
	Removed
)

// Change is the net change of one entity's component between two looks.
type Change struct {
	Kind     ChangeKind
	Entity   Entity
	Old, New Record // Old is not valid for Added, nor New for Removed
	Table    *Table // the entity's table; for Removed, its former table
}

// Tracker lists the changes of one component, with copies of the values, so
// that whoever reads the list may edit the world.
type Tracker struct {
	watcher *Watcher
	list    changeList
}

// NewTracker starts tracking c. The first call of Changes reports every entity that has c as Added.
func (w *World) NewTracker(c *Component) *Tracker {
	return &Tracker{watcher: w.NewWatcher(WatchConfig{Filter: Filter{With: []*Component{c}}, Values: []*Component{c}})}
}

// Changes returns what has changed since the last call: removals, then
// additions, then changes. The list and its records are valid until the next call.
func (t *Tracker) Changes() []Change {
	if t.list.changes = scratch.Reset(t.list.changes); t.list.changes == nil {
		t.list.copies = rowStack{} // the copies are released along with their list
	}
	t.list.copies.rows = 0 // the rows keep their lists' arrays for reuse
	t.watcher.Look(&t.list)
	return t.list.changes
}

// FollowSchema converts the tracker's copies to the component's current schema. Call it after
// each Redefine. Changes converts them too, but after two Redefines it may report that a new
// field has changed from its first default to its second.
func (t *Tracker) FollowSchema() {
	for _, s := range t.watcher.shadows {
		s.followSchemas()
	}
}

type changeList struct {
	changes []Change
	copies  rowStack
}

// keep returns a copy of a value. If the stack grows, earlier copies stay valid in its old
// array.
func (l *changeList) keep(r Record) Record {
	row := l.copies.push(r.schema)
	kept := l.copies.record(row)
	r.schema.copyFields(kept.row, r.row)
	return kept
}

func (l *changeList) Removed(e Entity, _ *Component, old Record, from *Table) {
	l.changes = append(l.changes, Change{Kind: Removed, Entity: e, Old: l.keep(old), Table: from})
}

func (l *changeList) Added(e Entity, _ *Component, now Record, in *Table) {
	l.changes = append(l.changes, Change{Kind: Added, Entity: e, New: l.keep(now), Table: in})
}

func (l *changeList) Changed(b Block) {
	for row := range b.Rows() {
		old, now := l.keep(b.Old(row)), l.keep(b.Table.Peek(b.Component, row))
		l.changes = append(l.changes, Change{Changed, b.Table.entities[row], old, now, b.Table})
	}
}
