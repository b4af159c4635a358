package dom

import (
	"slices"

	"github.com/tickwire/tickwire/scripting/ui"
)

// PointerEvent is something that the pointer does to an element, other than a click.
type PointerEvent uint8

// These are the pointer's events. PointerEvents is their number.
const (
	Enter PointerEvent = iota
	Leave
	Down
	PointerEvents
)

type pointerState struct {
	handlers [PointerEvents]func()
	picking  ui.Picking
	cursor   ui.Keyword
}

// OnPointer sets the handler of an event, which may be nil. A handler makes the element capture the pointer,
// unless SetPicking has forbidden that.
func (e *Element) OnPointer(event PointerEvent, handler func()) {
	e.pointer.handlers[event] = handler
	if handler != nil && e.pointer.picking == ui.PickAsUsual {
		e.SetPicking(ui.PickAlways)
	}
}

// SetPicking says whether the element captures the pointer.
func (e *Element) SetPicking(picking ui.Picking) { change(e, &e.pointer.picking, picking) }

// Picks reports whether the element captures the pointer.
func (e *Element) Picks() bool {
	if e.pointer.picking != ui.PickAsUsual {
		return e.pointer.picking == ui.PickAlways
	}
	window := e.root().window
	return e.onClick != nil || e.kind == ui.TextField || window != nil && window.Interactive
}

// SetCursor changes the pointer's look over the element.
func (e *Element) SetCursor(cursor ui.Keyword) { change(e, &e.pointer.cursor, cursor) }

// fire calls the handler of an event, and reports whether there is one. A deleted element has none.
func (e *Element) fire(event PointerEvent) bool {
	handler := e.pointer.handlers[event]
	if handler != nil {
		handler()
	}
	return handler != nil
}

// shownPath returns an element's ancestors from the root down and then itself, or nil if it is not shown.
func (t *Tree) shownPath(id ui.ID) []*Element {
	if e := t.elements[id]; e.isShown() {
		return e.pathFromRoot()
	}
	return nil
}

// Hover implements [ui.Feedback]. The pointer is in an element while it is over any of its descendants.
func (t *Tree) Hover(id ui.ID) {
	before := t.hovered
	t.hovered = t.shownPath(id)
	for _, e := range slices.Backward(before) {
		if !slices.Contains(t.hovered, e) {
			e.fire(Leave)
		}
	}
	for _, e := range t.hovered {
		if !slices.Contains(before, e) {
			e.fire(Enter)
		}
	}
}

// Press implements [ui.Feedback]. As with a click, only the nearest handler hears of it.
func (t *Tree) Press(id ui.ID) {
	for _, e := range slices.Backward(t.shownPath(id)) {
		if e.fire(Down) {
			return
		}
	}
}
