package frontend

// Host is the player's machine. A runner calls it from one goroutine.
type Host interface {
	Display
	Media
	Controls
	Storage
}

// Display shows the player what modules make.
type Display interface {
	// ScreenSize returns the size in pixels.
	ScreenSize() (width, height float64)
	// View returns the place and the size of the main [Camera], for as long as no script sets them.
	View() (x, y, z, size float64)
	// Language names the player's language as localization.csv does, such as "Russian".
	Language() string
	// Show ends a frame. The runner reuses the frame's slices afterwards.
	Show(Frame)
	// Print adds a line to the console. The text comes from scripts.
	Print(line string)
}

// Asset numbers an image, a sound or a camera's picture. Zero is none, and a
// runner never uses a number twice.
type Asset uint32

// Media keeps images and sounds, so that frames need only their numbers.
type Media interface {
	// AddAsset comes before an asset's first use. The name ends in the file's extension.
	AddAsset(asset Asset, name string, data []byte)
	// RemoveAsset comes when its module has ended.
	RemoveAsset(Asset)
	Play(Sound)
}

// Sound is one playing of an asset.
type Sound struct {
	Asset         Asset
	Volume, Pitch float32 // 1 is as recorded; the volume is at most 1
	Placed        bool    // it comes from X, Y, Z in the world
	X, Y, Z       float32
}

// Controls are the keyboard, the mouse and what stands in for them.
type Controls interface {
	// Input is called at the start of each frame.
	Input() Input
}

// Input is what the player has done since the frame before.
type Input struct {
	Keys           []Key   // in order
	MouseX, MouseY float64 // pixels from the top left
	Typing         bool    // a text field of the host's own has the focus
}

// Key is a key or a button going down or up.
type Key struct {
	Path string // as in inputs.json, such as "<Keyboard>/v", in any case
	Down bool
}

// Storage keeps bytes between runs. A key is at most 100 lowercase letters,
// digits and hyphens.
type Storage interface {
	// Load returns nil if nothing has been saved.
	Load(key string) ([]byte, error)
	// Save replaces all of the data, or none.
	Save(key string, data []byte) error
	// SetAside moves damaged data out of the way, and says where it is now.
	SetAside(key string) (where string, err error)
}
