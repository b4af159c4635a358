package ui

// Tree is the user interface of one running module. It is not safe for concurrent use: call it between frames.
type Tree interface {
	// Windows returns the open windows, from back to front. Do not change the result. Later edits by
	// the module do not change it either.
	Windows() []Window
	// Version changes whenever Windows would return something else.
	Version() uint64
	// Click clicks an element, and reports whether a handler will be called: the element's own, or
	// else that of its nearest ancestor with a handler. Clicking a text field gives it the focus, and
	// clicking any other element clears the focus.
	Click(id ID) bool
	// SetValue replaces the text in a text field, and reports whether the field is shown. A line break at the end
	// stands for the Enter key, which submits the text before it.
	SetValue(id ID, value string) bool
	// Focus gives the keyboard to a text field. Any other id, such as 0, clears the focus.
	Focus(id ID)
	// Focused returns the text field that has the keyboard, or 0.
	Focused() ID
}

// Feedback takes what only a host that lays a [Tree] out can know. Call it between frames. Without it, scripts
// read the sizes that their styles give in pixels.
type Feedback interface {
	// Resized reports an element's size after the layout, in pixels.
	Resized(id ID, width, height float64)
	// Scrolled reports how far a scroll view is scrolled down, and how far it can be, in pixels.
	Scrolled(id ID, top, limit float64)
	// Hover reports the innermost element under the pointer, or 0 for none.
	Hover(id ID)
	// Press reports that a pointer's button has gone down on an element.
	Press(id ID)
}

// Window is an element at the top of the tree, and its place on the screen.
type Window struct {
	Root *Element
	// Overlay means that Root covers the screen, without a frame or a title.
	Overlay bool
	// Interactive means that all the elements capture the pointer, so that the game does not get it.
	// Otherwise only text fields and Clickable elements do.
	Interactive bool
	// Blurs means that what lies behind the window is blurred.
	Blurs       bool
	Name, Title string
	// Anchor is the point at which the window is aligned with the screen, such as the top right corner of both.
	// X and Y move the window inwards from there. From a centered anchor, they move it right and down.
	Anchor Anchor
	X, Y   Length
}

// Anchor is one of nine points of a rectangle, numbered row by row from the top left.
type Anchor uint8

// These are the nine anchors.
const (
	TopLeft Anchor = iota
	TopCenter
	TopRight
	MiddleLeft
	MiddleCenter
	MiddleRight
	BottomLeft
	BottomCenter
	BottomRight
)

// ID names an element within its tree. It is never 0, and never used again.
type ID int

// Kind is the type of an element. It is always one of the constants.
type Kind string

// These are the kinds of element.
const (
	VisualElement Kind = "VisualElement"
	Label         Kind = "Label"
	Button        Kind = "Button"
	Image         Kind = "Image"
	TextField     Kind = "TextField"
	ScrollView    Kind = "ScrollView"
)

// Element is a box with content.
type Element struct {
	ID        ID
	Kind      Kind
	Name      string
	Classes   []string
	Text      string // in a text field, this is the label
	Value     string // what is in a text field
	Texture   Texture
	Visible   bool // a hidden element keeps its space, and hides its children
	Clickable bool // the element has a click handler
	Picking   Picking
	Cursor    Keyword // empty, or a cursor of CSS: default, pointer, text, move, ew-resize, ns-resize, crosshair
	Scroll    Scroll
	Style     Style
	Children  []*Element
}

// Picking says whether an element captures the pointer.
type Picking uint8

// These are the values of Picking.
const (
	PickAsUsual Picking = iota // see [Window.Interactive]
	PickAlways
	PickNever
)

// Scroll is what a script asks of a scroll view.
type Scroll struct {
	Request    int     // changes each time that the script scrolls the view to Top
	Top        float64 // in pixels, and perhaps past the end
	FollowsEnd bool    // the view goes to its end whenever its content grows
}

// Find returns the first element of this name in the windows, or nil.
func Find(windows []Window, name string) *Element {
	for _, window := range windows {
		if found := window.Root.find(name); found != nil {
			return found
		}
	}
	return nil
}

func (e *Element) find(name string) *Element {
	if e.Name == name {
		return e
	}
	for _, child := range e.Children {
		if found := child.find(name); found != nil {
			return found
		}
	}
	return nil
}
