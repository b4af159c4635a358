package ui

// Style is an element's computed style: the result of style sheets, the inline style and
// inheritance. The layout is CSS's flexbox, and sizes include padding and border. Every number is
// finite.
type Style struct {
	Display  Keyword // flex, none
	Position Keyword // relative, absolute
	Overflow Keyword // visible, hidden

	Width, Height, MinWidth, MinHeight, MaxWidth, MaxHeight Length
	Offset, Margin, Padding, BorderWidth                    Edges
	BorderRadius                                            Corners

	FlexDirection         Keyword // column, row, column-reverse, row-reverse
	FlexWrap              Keyword // nowrap, wrap, wrap-reverse
	JustifyContent        Keyword // flex-start, center, flex-end, space-between, space-around, space-evenly
	AlignItems, AlignSelf Keyword // stretch, flex-start, center, flex-end, auto
	FlexGrow, FlexShrink  float64
	FlexBasis             Length

	BackgroundColor, BorderColor Color
	BackgroundImage              Texture
	Opacity                      float64 // 0 to 1

	// An element inherits the remaining fields from its parent.
	Color      Color
	FontSize   float64 // in pixels
	FontStyle  Keyword // normal, bold, italic, bold-and-italic
	WhiteSpace Keyword // normal, nowrap, pre, pre-wrap
	TextAlign  Anchor
}

// Keyword is one of the words listed beside its field in [Style].
type Keyword string

// Length is a distance. The zero value means auto: the layout chooses the distance.
type Length struct {
	Value float64
	Unit  Unit
}

// Unit is the unit of a [Length].
type Unit uint8

// These are the units of a Length.
const (
	Auto Unit = iota
	Pixels
	Percent
)

// Edges has a length for each side of a box.
type Edges struct{ Top, Right, Bottom, Left Length }

// Corners has a length for each corner of a box.
type Corners struct{ TopLeft, TopRight, BottomRight, BottomLeft Length }

// Color has channels from 0 to 1.
type Color struct{ R, G, B, A float64 }

// Texture is a picture. The zero value is none.
type Texture struct {
	Path   string // the path of a file inside the module, which may be missing
	Camera int    // or else the number of the camera whose output this is
}
