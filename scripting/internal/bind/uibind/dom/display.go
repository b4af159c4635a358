package dom

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/ui"
)

// Version implements [ui.Tree].
func (t *Tree) Version() uint64 { return t.version }

// Windows implements [ui.Tree].
func (t *Tree) Windows() []ui.Window {
	if t.drawn == t.version {
		return t.drawing
	}
	t.drawn, t.drawing = t.version, nil
	initial := uss.Initial()
	isHiding := t.HasMode(HidesOthers)
	for _, root := range t.windows {
		if root.isOpenWindow() && (!isHiding || root.modes&HidesOthers != 0) {
			window := *root.window
			window.Root, window.Blurs = root.draw(&initial), root.modes&Blurs != 0
			t.drawing = append(t.drawing, window)
		}
	}
	return t.drawing
}

func (e *Element) draw(parent *ui.Style) *ui.Element {
	drawn := &ui.Element{
		ID: e.id, Kind: e.kind, Name: e.subject.Name, Classes: e.subject.Classes,
		Text: e.text, Value: e.value, Texture: e.texture,
		Visible: e.Visible(), Clickable: e.onClick != nil, Style: e.styleUnder(parent),
		Picking: e.pointer.picking, Cursor: e.pointer.cursor, Scroll: e.layout.scroll,
	}
	for _, child := range e.children {
		drawn.Children = append(drawn.Children, child.draw(&drawn.Style))
	}
	return drawn
}

// isShown reports whether the element, which may be nil, is visible in an open window.
func (e *Element) isShown() bool {
	if e == nil || e.Deleted() {
		return false
	}
	line := e.pathFromRoot()
	return line[0].isOpenWindow() && !slices.ContainsFunc(line, func(next *Element) bool {
		return !next.Visible() || next.styleUnder(&ui.Style{}).Display == "none"
	})
}

func (e *Element) takesText() bool { return e.isShown() && e.kind == ui.TextField }

// Click implements [ui.Tree].
func (t *Tree) Click(id ui.ID) bool {
	t.Focus(id)
	e := t.elements[id]
	if !e.isShown() {
		return false
	}
	for ; e != nil; e = e.parent {
		if e.onClick != nil {
			e.onClick()
			return true
		}
	}
	return false
}

// SetValue implements [ui.Tree]. It truncates the value to MaxText bytes.
func (t *Tree) SetValue(id ui.ID, value string) bool {
	e := t.elements[id]
	if !e.takesText() {
		return false
	}
	value, isSubmitted := strings.CutSuffix(value, "\n")
	change(e, &e.value, strings.ToValidUTF8(value[:min(len(value), MaxText)], ""))
	if isSubmitted && e.onSubmit != nil {
		e.onSubmit(e.value)
	}
	return true
}

// Focus implements [ui.Tree].
func (t *Tree) Focus(id ui.ID) {
	if t.focus = t.elements[id]; !t.focus.takesText() {
		t.focus = nil
	}
}

// Focus gives the keyboard to the element, if it is a text field that is shown.
func (e *Element) Focus() { e.tree.Focus(e.id) }

// IsFocused reports whether the element has the keyboard.
func (e *Element) IsFocused() bool { return e.tree.Focused() == e.id }

// Focused implements [ui.Tree]. A text field that is not shown loses the focus, so that an invisible field does
// not capture the game's key presses.
func (t *Tree) Focused() ui.ID {
	if !t.focus.takesText() {
		t.focus = nil
		return 0
	}
	return t.focus.id
}
