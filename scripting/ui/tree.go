package ui

// Tree is the interface of one running module. It is not safe for concurrent
// use: call it between frames.
type Tree interface {
	// Windows returns what is open, from back to front. Do not change the result.
	// It stays as it is when the module goes on.
	Windows() []Window
	// Version changes whenever Windows would return something else.
	Version() uint64
	// Click clicks an element, and reports whether a handler will hear it: the
	// element's own, or else that of its nearest ancestor with one. The focus moves
	// to a text field, and any other element takes it away.
	Click(id ID) bool
	// SetValue replaces the text in a text field, and reports whether that is on show.
	SetValue(id ID, value string) bool
	// Focus gives the keyboard to a text field. Any other id, such as 0, takes it away.
	Focus(id ID)
	// Focused returns the text field that has the keyboard, or 0.
	Focused() ID
}

// Window is an element at the top of the tree, and its place on the screen.
type Window struct {
	Root *Element
	// Overlay means that Root covers the screen, without a frame or a title.
	Overlay bool
	// Interactive means that the elements keep the pointer from the game. Otherwise
	// only text fields and those that are Clickable do.
	Interactive bool
	Name, Title string
	// Anchor is the point that the window and the screen have in common. X and Y
	// move the window inwards from there; from the middle, right and down.
	Anchor Anchor
	X, Y   Length
}

// Anchor is one of nine points of a rectangle, by rows.
type Anchor uint8

// The anchors.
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

// Kind is what an element does. Its values are the constants alone.
type Kind string

// The kinds.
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
	Text      string // a text field's is its label
	Value     string // what is in a text field
	Texture   Texture
	Visible   bool // a hidden element keeps its space, and hides its children
	Clickable bool // it has a handler
	Style     Style
	Children  []*Element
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
