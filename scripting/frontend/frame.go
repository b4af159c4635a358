package frontend

import "github.com/tickwire/tickwire/scripting/ui"

// Frame holds everything that the modules display at one moment.
type Frame struct {
	Draws   []Draw   // from back to front
	Plane   string   // what cameras look down on: "xy" or "xz"
	Cameras []Camera // the main camera, then the active cameras that modules have made
	Panels  []Panel  // one for each running module
	Actions []Action // the enabled actions, for which a touch screen shows buttons
}

// DrawKind says what a [Draw] is.
type DrawKind uint8

// These are the kinds of Draw. Each comment says which fields of the Draw are used.
const (
	DrawText    DrawKind = iota // Text, Size pixels high, at Anchor within Rect
	DrawRect                    // Rect, filled
	DrawCircle                  // the circle within Rect: a line Size thick, or filled if Size is 0
	DrawTexture                 // Texture, stretched over Rect and multiplied by Color
	DrawWindow                  // a window's background, with Text in a bar Size high
)

// Draw is one item of the draw list. Its numbers are finite.
type Draw struct {
	Kind    DrawKind
	Anchor  ui.Anchor
	Texture MediaID
	Rect    Rect // text may overflow this rectangle, which may be a single point
	Clip    Rect // nothing is drawn outside this rectangle
	Color   ui.Color
	Size    float32
	Text    string
}

// Rect is in pixels from the top left of the screen.
type Rect struct{ X, Y, Width, Height float32 }

// Camera looks down on the game's plane, whose second axis points up.
type Camera struct {
	X, Y, Z       float64 // the position in the world that is in the middle of the picture
	Size          float64 // half of the height that the camera sees, in the world's units
	Width, Height int     // the size of its picture, in pixels
	Output        MediaID // the id by which a Draw refers to its picture
	Active        bool
}

// Panel is one module's retained UI.
type Panel struct {
	Module string
	Tree   ui.Tree
	// Feedback takes the sizes of the tree's elements, and the pointer's moves among them.
	Feedback ui.Feedback
	// Media returns the picture of one of the tree's textures, or 0 if there is none.
	Media func(ui.Texture) MediaID
}

// Action is an input action of a module, with the first path that is bound to it and is not a gamepad's.
type Action struct{ Module, Name, Path string }
