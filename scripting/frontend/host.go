package frontend

// Host is the player's machine: its screen, input, sound, console and storage. A runner calls its
// host from one goroutine.
//
// Host will gain no methods. New abilities will come as further interfaces that a host may
// implement. A host should skip a [Draw] or a ui.Element of a kind that it does not know.
type Host interface {
	// Input is called at the start of each frame.
	Input() Input
	// ScreenSize returns the size in pixels.
	ScreenSize() (width, height float64)
	// View returns the position and size of the main [Camera], which apply until a script sets its
	// own.
	View() (x, y, z, size float64)
	// Language names the player's language as localization.csv does, such as "Russian".
	Language() string
	// Show ends a frame. The runner reuses the frame's slices afterwards.
	Show(Frame)
	// Print adds a line to the console. The text comes from scripts.
	Print(line string)

	// AddMedia is called before the first use of an image or a sound, so that a frame or a Sound can refer to
	// the file by its id alone. The name ends in the file's extension.
	AddMedia(id MediaID, name string, data []byte)
	// RemoveMedia is called when the module that added the image or sound has ended.
	RemoveMedia(id MediaID)
	// Play starts a sound.
	Play(Sound)

	Storage
}

// MediaID identifies an image, a sound or a camera's picture. Zero means none. A runner never reuses an id.
type MediaID uint32

// Sound is a request to play a sound file once.
type Sound struct {
	Media         MediaID
	Volume, Pitch float32 // 1 is as recorded; the volume is at most 1
	Placed        bool    // the sound comes from the position X, Y, Z in the world
	X, Y, Z       float32
}

// Input is what the player has done since the frame before.
type Input struct {
	Keys           []Key   // in order
	MouseX, MouseY float64 // pixels from the top left
	Typing         bool    // a text field of the host, not of a module, has the focus
	ConsoleVisible bool    // the host is showing the modules' console
	Gamepad        Gamepad // its buttons are among the Keys
}

// Gamepad says where a gamepad's sticks and triggers are, without a dead zone. In the zero value all are at rest.
type Gamepad struct {
	LeftX, LeftY, RightX, RightY float64 // from -1 to 1, to the right and up
	LeftTrigger, RightTrigger    float64 // from 0 to 1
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
	// Save replaces the key's data atomically: after a failure, the old data is intact.
	Save(key string, data []byte) error
	// SetAside moves damaged data out of the way, and returns its new location.
	SetAside(key string) (where string, err error)
}
