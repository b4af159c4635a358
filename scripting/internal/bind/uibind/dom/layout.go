package dom

import "github.com/tickwire/tickwire/scripting/ui"

// End is a place that is past the end of any scroll view.
const End = 1e9

// layoutState is what the host has last reported of an element, and what the script has asked of a scroll view.
type layoutState struct {
	isMeasured    bool
	width, height float64
	top, limit    float64
	scroll        ui.Scroll
}

// Resized implements [ui.Feedback].
func (t *Tree) Resized(id ui.ID, width, height float64) {
	if e := t.elements[id]; e != nil {
		e.layout.isMeasured, e.layout.width, e.layout.height = true, width, height
	}
}

// Scrolled implements [ui.Feedback].
func (t *Tree) Scrolled(id ui.ID, top, limit float64) {
	if e := t.elements[id]; e != nil {
		e.layout.top, e.layout.limit = top, limit
	}
}

// Size returns the element's size in pixels. Until a host has laid the element out, that is the size that its
// style gives in pixels, or 0.
func (e *Element) Size() (width, height float64) {
	if e.layout.isMeasured {
		return e.layout.width, e.layout.height
	}
	style := e.Style()
	return pixels(style.Width), pixels(style.Height)
}

func pixels(length ui.Length) float64 {
	if length.Unit != ui.Pixels {
		return 0
	}
	return length.Value
}

// ScrollTo asks the host to scroll the element to so many pixels from its top.
func (e *Element) ScrollTo(top float64) {
	l := &e.layout
	l.top = min(top, l.limit)
	l.scroll.Request, l.scroll.Top = l.scroll.Request+1, top
	e.tree.version++
}

// ScrollTarget returns where scrolling down by delta pixels would end, and reports whether that is a move.
func (e *Element) ScrollTarget(delta float64) (top float64, moves bool) {
	top = max(min(e.layout.top+delta, e.layout.limit), 0)
	return top, delta > 0 && top > e.layout.top || delta < 0 && top < e.layout.top
}

// SetFollowsEnd says whether the element scrolls to its end whenever its content grows.
func (e *Element) SetFollowsEnd(follows bool) { change(e, &e.layout.scroll.FollowsEnd, follows) }
