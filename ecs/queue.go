package ecs

import "github.com/tickwire/tickwire/internal/scratch"

type editKind uint8

const (
	editSpawn editKind = iota
	editDespawn
	editAdd
	editPatch
	editSet
	editRemove
	editFill
)

// An edit is a structural change that waits for the running loops to end.
type edit struct {
	kind      editKind
	entity    Entity
	component *Component // editAdd, editSet, editRemove
	row       int        // editSet: where component.queued has the value; editFill: how many rows
	template  *Template  // editSpawn
	table     *Table     // editSpawn, editFill
	patches   []Patch    // editSpawn, editPatch
	fill      func(Batch)
}

func (w *World) enqueue(e edit) {
	w.refuseIfFrozen()
	w.queue = append(w.queue, e)
}

func (w *World) beginLoop() { w.loops++ }

func (w *World) endLoop() {
	if w.loops--; w.loops == 0 && len(w.queue) > 0 {
		w.applyQueue(0)
	}
}

// applyQueue runs the queued edits from next on. A batch's fill function counts
// as a loop, so the queue may grow meanwhile.
func (w *World) applyQueue(next int) {
	defer func() {
		if next < len(w.queue) { // a fill function panicked; the edits after it still count
			w.applyQueue(next)
			return
		}
		for i := range w.queue {
			if c := w.queue[i].component; c != nil {
				c.queued.clear()
			}
		}
		clear(w.queue)
		w.queue = scratch.Reset(w.queue)
	}()
	for next < len(w.queue) {
		next++
		w.apply(w.queue[next-1])
	}
}

func (w *World) apply(e edit) {
	switch {
	case e.kind == editSpawn:
		w.instantiateIn(e.table, e.entity, e.template, e.patches)
	case e.kind == editFill:
		w.loops++
		defer func() { w.loops-- }()
		Batch{e.table, e.table.Len() - e.row, e.row}.fill(e.fill)
	case !w.Alive(e.entity): // an earlier edit despawned it
	case e.kind == editDespawn:
		w.Despawn(e.entity)
	case e.kind == editAdd:
		w.ensure(e.entity, e.component)
	case e.kind == editPatch:
		w.patch(e.entity, e.patches)
	case e.kind == editSet:
		e.component.schema.copyRow(w.ensure(e.entity, e.component), e.component.queued.at(e.row))
	case e.kind == editRemove:
		w.Remove(e.entity, e.component)
	}
}
