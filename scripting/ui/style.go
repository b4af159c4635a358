package ui

// Style is an element's computed style: the result of style sheets, the inline style and
// inheritance. The layout is CSS's flexbox, and sizes include padding and border. Every number is
// finite.
type Style struct {
	Display    Keyword // flex, none
	Position   Keyword // relative, absolute
	Overflow   Keyword // visible, hidden
	Visibility Keyword // visible, hidden

	Width, Height, MinWidth, MinHeight, MaxWidth, MaxHeight Length
	Offset, Margin, Padding, BorderWidth                    Edges
	BorderRadius                                            Corners

	FlexDirection         Keyword // column, row, column-reverse, row-reverse
	FlexWrap              Keyword // nowrap, wrap, wrap-reverse
	JustifyContent        Keyword // flex-start, center, flex-end, space-between, space-around, space-evenly
	AlignItems, AlignSelf Keyword // stretch, flex-start, center, flex-end, auto
	FlexGrow, FlexShrink  float64
	FlexBasis             Length

	// BorderColor is the color of the top border.
	BorderColor, BorderRightColor, BorderBottomColor, BorderLeftColor Color

	BackgroundColor          Color
	BackgroundImage          Texture
	BackgroundSize           Keyword // contain, cover, auto, stretch
	BackgroundX, BackgroundY Keyword // left, center, right, top, bottom
	Opacity                  float64 // 0 to 1

	// These are applied after the layout, about the element's center.
	Translate Shift
	Scale     Scale
	Rotate    float64 // in degrees, clockwise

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

// Shift is a move to the right and down. A percentage is of the element's own size.
type Shift struct{ X, Y Length }

// Scale has a factor for each axis.
type Scale struct{ X, Y float64 }

// Color has channels from 0 to 1.
type Color struct{ R, G, B, A float64 }

// Texture is a picture. The zero value is none.
type Texture struct {
	Path   string // the path of a file inside the module, which may be missing
	Camera int    // or else the number of the camera whose output this is
}
