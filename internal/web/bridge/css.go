package bridge

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/scripting/ui"
)

// declarations builds CSS from numbers and from the keywords of package ui. It never includes
// text from a script.
type declarations struct{ strings.Builder }

func (d *declarations) add(property string, values ...string) {
	d.WriteString(property + ":" + strings.Join(values, " ") + ";")
}

// length adds a property unless its length is automatic, which is the property's default.
func (d *declarations) length(property string, l ui.Length) {
	if l.Unit != ui.Auto {
		d.add(property, cssLength(l, ""))
	}
}

func (d *declarations) sides(property, auto string, a, b, c, e ui.Length) {
	d.add(property, cssLength(a, auto), cssLength(b, auto), cssLength(c, auto), cssLength(e, auto))
}

func (d *declarations) edges(property, auto string, e ui.Edges) {
	d.sides(property, auto, e.Top, e.Right, e.Bottom, e.Left)
}

func elementCSS(e *ui.Element) string {
	var d declarations
	s := &e.Style
	d.box(s)
	d.flex(s)
	d.text(s)
	d.add("background-color", cssColor(s.BackgroundColor))
	d.add("border-color", cssColor(s.BorderColor), cssColor(s.BorderRightColor), cssColor(s.BorderBottomColor), cssColor(s.BorderLeftColor))
	d.backdrop(s)
	d.transform(s)
	d.pointer(e)
	d.add("opacity", cssNumber(s.Opacity))
	if e.Kind == ui.ScrollView {
		d.add("overflow", "auto")
	} else {
		d.add("overflow", string(s.Overflow))
	}
	if !e.Visible {
		d.add("visibility", "hidden")
	}
	return d.String()
}

var (
	fits   = map[ui.Keyword]string{"contain": "contain", "cover": "cover", "auto": "none", "stretch": "fill"}
	places = map[ui.Keyword]string{"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
)

// backdrop sets the variables that place the background image, which is an element of its own.
func (d *declarations) backdrop(s *ui.Style) {
	if s.BackgroundImage != (ui.Texture{}) {
		d.add("--fit", fits[s.BackgroundSize])
		d.add("--place", places[s.BackgroundX], places[s.BackgroundY])
	}
}

// transform leaves out what has no effect, since even that would change how descendants are positioned.
func (d *declarations) transform(s *ui.Style) {
	if s.Translate.X.Value != 0 || s.Translate.Y.Value != 0 {
		d.add("translate", cssLength(s.Translate.X, "0"), cssLength(s.Translate.Y, "0"))
	}
	if s.Scale != (ui.Scale{X: 1, Y: 1}) {
		d.add("scale", cssNumber(s.Scale.X), cssNumber(s.Scale.Y))
	}
	if s.Rotate != 0 {
		d.add("rotate", cssNumber(s.Rotate)+"deg")
	}
}

func (d *declarations) pointer(e *ui.Element) {
	if e.Picking != ui.PickAsUsual {
		d.add("pointer-events", either(e.Picking == ui.PickAlways, "auto", "none"))
	}
	if e.Cursor != "" {
		d.add("cursor", string(e.Cursor))
	}
}

func (d *declarations) box(s *ui.Style) {
	d.add("display", string(s.Display))
	d.add("position", string(s.Position))
	d.length("width", s.Width)
	d.length("height", s.Height)
	d.length("min-width", s.MinWidth)
	d.length("min-height", s.MinHeight)
	d.length("max-width", s.MaxWidth)
	d.length("max-height", s.MaxHeight)
	d.edges("inset", "auto", s.Offset)
	d.edges("margin", "auto", s.Margin)
	d.edges("padding", "0", s.Padding)
	d.edges("border-width", "0", s.BorderWidth)
	r := s.BorderRadius
	d.sides("border-radius", "0", r.TopLeft, r.TopRight, r.BottomRight, r.BottomLeft)
}

func (d *declarations) flex(s *ui.Style) {
	d.add("flex-flow", string(s.FlexDirection), string(s.FlexWrap))
	d.add("flex", cssNumber(s.FlexGrow), cssNumber(s.FlexShrink), cssLength(s.FlexBasis, "auto"))
	d.add("justify-content", string(s.JustifyContent))
	d.add("align-items", string(s.AlignItems))
	d.add("align-self", string(s.AlignSelf))
}

func (d *declarations) text(s *ui.Style) {
	d.add("color", cssColor(s.Color))
	d.add("font-size", cssNumber(s.FontSize)+"px")
	d.add("font-weight", either(strings.HasPrefix(string(s.FontStyle), "bold"), "bold", "normal"))
	d.add("font-style", either(strings.HasSuffix(string(s.FontStyle), "italic"), "italic", "normal"))
	// pre-line keeps the line breaks in a script's text.
	d.add("white-space", either(s.WhiteSpace == "normal", "pre-line", string(s.WhiteSpace)))
	d.add("text-align", [...]string{"left", "center", "right"}[s.TextAlign%3])
	d.add("--text-place", [...]string{"start", "center", "end"}[s.TextAlign/3])
}

// placeCSS returns the CSS that positions a window on the screen.
func placeCSS(w ui.Window) string {
	var d declarations
	if w.Blurs {
		d.add("backdrop-filter", "blur(8px)")
	}
	if !w.Overlay {
		d.add("translate", d.place(w.Anchor%3, "left", "right", w.X), d.place(w.Anchor/3, "top", "bottom", w.Y))
	}
	return d.String()
}

// place anchors one axis at its start, middle or end, and returns the CSS translation that the window needs on that
// axis.
func (d *declarations) place(third ui.Anchor, start, end string, offset ui.Length) (shift string) {
	if third == 1 {
		d.add(start, "calc(50% + "+cssLength(offset, "0px")+")")
		return "-50%"
	}
	d.add(either(third == 0, start, end), cssLength(offset, "0px"))
	return "0"
}

func cssLength(l ui.Length, auto string) string {
	if l.Unit == ui.Auto {
		return auto
	}
	return cssNumber(l.Value) + either(l.Unit == ui.Percent, "%", "px")
}

func cssNumber(n float64) string { return strconv.FormatFloat(n, 'g', 7, 64) }

func cssColor(c ui.Color) string { return fmt.Sprintf("#%08x", packColor(c.R, c.G, c.B, c.A)) }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
