package uss

import (
	"maps"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/ui"
)

// Property is one field of a style.
type Property struct {
	Name string
	// Field returns a pointer to the field. The field's type decides which values the property accepts.
	Field    func(*ui.Style) any
	keywords []string
}

var (
	alignments = strings.Fields("stretch flex-start center flex-end auto")
	places     = strings.Fields("left center right top bottom")
)

var properties = []*Property{
	{"display", func(s *ui.Style) any { return &s.Display }, strings.Fields("flex none")},
	{"position", func(s *ui.Style) any { return &s.Position }, strings.Fields("relative absolute")},
	{"overflow", func(s *ui.Style) any { return &s.Overflow }, strings.Fields("visible hidden")},
	{"visibility", func(s *ui.Style) any { return &s.Visibility }, strings.Fields("visible hidden")},
	{"width", func(s *ui.Style) any { return &s.Width }, nil},
	{"height", func(s *ui.Style) any { return &s.Height }, nil},
	{"min-width", func(s *ui.Style) any { return &s.MinWidth }, nil},
	{"min-height", func(s *ui.Style) any { return &s.MinHeight }, nil},
	{"max-width", func(s *ui.Style) any { return &s.MaxWidth }, nil},
	{"max-height", func(s *ui.Style) any { return &s.MaxHeight }, nil},
	{"top", func(s *ui.Style) any { return &s.Offset.Top }, nil},
	{"right", func(s *ui.Style) any { return &s.Offset.Right }, nil},
	{"bottom", func(s *ui.Style) any { return &s.Offset.Bottom }, nil},
	{"left", func(s *ui.Style) any { return &s.Offset.Left }, nil},
	{"margin-top", func(s *ui.Style) any { return &s.Margin.Top }, nil},
	{"margin-right", func(s *ui.Style) any { return &s.Margin.Right }, nil},
	{"margin-bottom", func(s *ui.Style) any { return &s.Margin.Bottom }, nil},
	{"margin-left", func(s *ui.Style) any { return &s.Margin.Left }, nil},
	{"padding-top", func(s *ui.Style) any { return &s.Padding.Top }, nil},
	{"padding-right", func(s *ui.Style) any { return &s.Padding.Right }, nil},
	{"padding-bottom", func(s *ui.Style) any { return &s.Padding.Bottom }, nil},
	{"padding-left", func(s *ui.Style) any { return &s.Padding.Left }, nil},
	{"border-top-width", func(s *ui.Style) any { return &s.BorderWidth.Top }, nil},
	{"border-right-width", func(s *ui.Style) any { return &s.BorderWidth.Right }, nil},
	{"border-bottom-width", func(s *ui.Style) any { return &s.BorderWidth.Bottom }, nil},
	{"border-left-width", func(s *ui.Style) any { return &s.BorderWidth.Left }, nil},
	{"border-top-left-radius", func(s *ui.Style) any { return &s.BorderRadius.TopLeft }, nil},
	{"border-top-right-radius", func(s *ui.Style) any { return &s.BorderRadius.TopRight }, nil},
	{"border-bottom-right-radius", func(s *ui.Style) any { return &s.BorderRadius.BottomRight }, nil},
	{"border-bottom-left-radius", func(s *ui.Style) any { return &s.BorderRadius.BottomLeft }, nil},
	{"flex-direction", func(s *ui.Style) any { return &s.FlexDirection }, strings.Fields("column row column-reverse row-reverse")},
	{"flex-wrap", func(s *ui.Style) any { return &s.FlexWrap }, strings.Fields("nowrap wrap wrap-reverse")},
	{"justify-content", func(s *ui.Style) any { return &s.JustifyContent }, strings.Fields("flex-start center flex-end space-between space-around space-evenly")},
	{"align-items", func(s *ui.Style) any { return &s.AlignItems }, alignments},
	{"align-self", func(s *ui.Style) any { return &s.AlignSelf }, alignments},
	{"flex-grow", func(s *ui.Style) any { return &s.FlexGrow }, nil},
	{"flex-shrink", func(s *ui.Style) any { return &s.FlexShrink }, nil},
	{"flex-basis", func(s *ui.Style) any { return &s.FlexBasis }, nil},
	{"background-color", func(s *ui.Style) any { return &s.BackgroundColor }, nil},
	{"background-image", func(s *ui.Style) any { return &s.BackgroundImage }, nil},
	{"background-size", func(s *ui.Style) any { return &s.BackgroundSize }, strings.Fields("contain cover auto stretch")},
	{"background-position-x", func(s *ui.Style) any { return &s.BackgroundX }, places},
	{"background-position-y", func(s *ui.Style) any { return &s.BackgroundY }, places},
	{"border-top-color", func(s *ui.Style) any { return &s.BorderColor }, nil},
	{"border-right-color", func(s *ui.Style) any { return &s.BorderRightColor }, nil},
	{"border-bottom-color", func(s *ui.Style) any { return &s.BorderBottomColor }, nil},
	{"border-left-color", func(s *ui.Style) any { return &s.BorderLeftColor }, nil},
	{"translate", func(s *ui.Style) any { return &s.Translate }, nil},
	{"scale", func(s *ui.Style) any { return &s.Scale }, nil},
	{"rotate", func(s *ui.Style) any { return &s.Rotate }, nil},
	{"opacity", func(s *ui.Style) any { return &s.Opacity }, nil},
	{"color", func(s *ui.Style) any { return &s.Color }, nil},
	{"font-size", func(s *ui.Style) any { return &s.FontSize }, nil},
	{"font-style", func(s *ui.Style) any { return &s.FontStyle }, strings.Fields("normal bold italic bold-and-italic")},
	{"white-space", func(s *ui.Style) any { return &s.WhiteSpace }, strings.Fields("normal nowrap pre pre-wrap")},
	{"text-align", func(s *ui.Style) any { return &s.TextAlign }, nil},
}

// partlySupported names the properties of which Unity and browsers take more values than Tickwire does. A style
// sheet's unsupported value for one of them is passed over, and is no error.
var partlySupported = strings.Fields(`visibility translate scale rotate background-size background-position-x background-position-y
	border-top-color border-right-color border-bottom-color border-left-color`)

// Keywords returns the words that the property takes, if it takes words. They must not be changed.
func (p *Property) Keywords() []string { return p.keywords }

// otherNames maps shorthands, and Unity's names for properties, to the properties that they set. A shorthand's
// sides are listed in clockwise order.
var otherNames = map[string]string{
	"margin":            "margin-top margin-right margin-bottom margin-left",
	"padding":           "padding-top padding-right padding-bottom padding-left",
	"border-width":      "border-top-width border-right-width border-bottom-width border-left-width",
	"border-color":      "border-top-color border-right-color border-bottom-color border-left-color",
	"border-radius":     "border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius",
	"flex":              "flex-grow flex-shrink flex-basis",
	"-unity-text-align": "text-align",
	"-unity-font-style": "font-style",
}

// Named gives the properties that each name sets. It must not be changed.
var Named = func() map[string][]*Property {
	named := map[string][]*Property{}
	for _, p := range properties {
		named[p.Name] = []*Property{p}
	}
	for name, parts := range otherNames {
		for part := range strings.FieldsSeq(parts) {
			named[name] = append(named[name], named[part]...)
		}
	}
	return named
}()

// Names has the keys of [Named], in order. It must not be changed.
var Names = slices.Sorted(maps.Keys(Named))

// Block maps properties to their values, like a declaration block in CSS. Each value has the type of its
// property's field in ui.Style, or is a relativeSize.
type Block map[*Property]any

// A relativeSize is a font size as a multiple of the parent's.
type relativeSize float64

// Apply writes the block's values into the style of an element, whose parent has the given style.
func (b Block) Apply(style, parent *ui.Style) {
	for p, value := range b {
		switch field := p.Field(style).(type) {
		case *ui.Length:
			*field = value.(ui.Length)
		case *ui.Color:
			*field = value.(ui.Color)
		case *ui.Keyword:
			*field = value.(ui.Keyword)
		case *ui.Texture:
			*field = value.(ui.Texture)
		case *ui.Anchor:
			*field = value.(ui.Anchor)
		case *ui.Shift:
			*field = value.(ui.Shift)
		case *ui.Scale:
			*field = value.(ui.Scale)
		case *float64:
			if factor, isRelative := value.(relativeSize); isRelative {
				value = min(float64(factor)*parent.FontSize, maxNumber)
			}
			*field = value.(float64)
		}
	}
}

// Initial is the style of an element that has no parent and no rules.
func Initial() ui.Style {
	zero := ui.Length{Unit: ui.Pixels}
	none := ui.Edges{Top: zero, Right: zero, Bottom: zero, Left: zero}
	return ui.Style{
		Display: "flex", Position: "relative", Overflow: "visible", Visibility: "visible",
		BackgroundSize: "stretch", BackgroundX: "center", BackgroundY: "center",
		Translate: ui.Shift{X: zero, Y: zero}, Scale: ui.Scale{X: 1, Y: 1},
		Margin: none, Padding: none, BorderWidth: none,
		BorderRadius:  ui.Corners{TopLeft: zero, TopRight: zero, BottomRight: zero, BottomLeft: zero},
		FlexDirection: "column", FlexWrap: "nowrap", JustifyContent: "flex-start",
		AlignItems: "stretch", AlignSelf: "auto", FlexShrink: 1, Opacity: 1,
		Color: ui.Color{R: 1, G: 1, B: 1, A: 1}, FontSize: 14, FontStyle: "normal", WhiteSpace: "normal",
	}
}

// Inherit returns the style that a child starts from.
func Inherit(parent *ui.Style) ui.Style {
	s := Initial()
	s.Color, s.FontSize, s.FontStyle = parent.Color, parent.FontSize, parent.FontStyle
	s.WhiteSpace, s.TextAlign = parent.WhiteSpace, parent.TextAlign
	return s
}
