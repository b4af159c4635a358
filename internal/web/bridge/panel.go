package bridge

import (
	"slices"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

// A panel is a module's UI, and the version of it that the page has. A restarted module's
// panel gets a new number, so that a late click cannot land on another element.
type panel struct {
	frontend.Panel
	number  int
	version uint64
	isStale bool
	windows Tape // the encoded windows, which Page.panel copies into the frame's record
}

func (p *panel) apply(gesture Gesture) {
	switch gesture.Kind {
	case "click":
		p.Tree.Click(gesture.Element)
	case "focus":
		p.Tree.Focus(gesture.Element)
	case "hover":
		p.Feedback.Hover(gesture.Element)
	case "press":
		p.Feedback.Press(gesture.Element)
	case "resize":
		p.Feedback.Resized(gesture.Element, gesture.Width, gesture.Height)
	case "scroll":
		p.Feedback.Scrolled(gesture.Element, gesture.Top, gesture.Limit)
	case "type":
		p.Tree.SetValue(gesture.Element, gesture.Value)
		p.isStale = true // The tree may have truncated the text to its old value, which the page must learn.
	}
}

func (page *Page) followPanels(shown []frontend.Panel) {
	known := page.panels
	page.panels = make([]*panel, len(shown))
	for i, next := range shown {
		if at := slices.IndexFunc(known, func(p *panel) bool { return p.Tree == next.Tree }); at >= 0 {
			page.panels[i] = known[at]
		} else {
			page.numbered++
			page.panels[i] = &panel{Panel: next, number: page.numbered, isStale: true}
		}
		page.panels[i].writeWindows()
	}
}

// panel writes the number, the focused element, and the windows or, if they have not changed, null.
func (page *Page) panel(p *panel) {
	page.List(3)
	page.Number(float64(p.number))
	page.Number(float64(p.Tree.Focused()))
	page.data = append(page.data, p.windows.Take()...)
}

func (p *panel) writeWindows() {
	if !p.isStale && p.version == p.Tree.Version() {
		p.windows.Null()
		return
	}
	p.isStale, p.version = false, p.Tree.Version()
	t, windows := &p.windows, p.Tree.Windows()
	t.List(len(windows))
	for _, w := range windows {
		t.List(5)
		t.Text(w.Title)
		t.Text(placeCSS(w))
		t.Bool(w.Overlay)
		t.Bool(w.Interactive)
		p.writeElement(w.Root)
	}
}

func (p *panel) writeElement(e *ui.Element) {
	t := &p.windows
	t.List(11)
	t.Number(float64(e.ID))
	t.Text(string(e.Kind))
	t.Text(e.Name)
	t.Text(e.Text)
	t.Text(e.Value)
	t.Bool(e.Clickable)
	t.Text(elementCSS(e))
	t.Number(float64(p.Media(e.Texture)))
	t.Number(float64(p.Media(e.Style.BackgroundImage)))
	t.List(len(e.Children))
	for _, child := range e.Children {
		p.writeElement(child)
	}
	if e.Kind != ui.ScrollView {
		t.Null()
		return
	}
	t.List(3)
	t.Number(float64(e.Scroll.Request))
	t.Number(e.Scroll.Top)
	t.Bool(e.Scroll.FollowsEnd)
}
