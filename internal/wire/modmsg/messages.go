package modmsg

// Limits on the fields of messages.
const (
	MaxName       = 128       // bytes in a module's name or a setting's key
	MaxSource     = 256 << 10 // bytes of server.lua
	MaxSettings   = 256
	MaxModules    = 256      // in an Offer
	MaxPacked     = 52 << 20 // bytes of a packed module
	MaxChunkBytes = 64 << 10
	MaxText       = 8 << 10 // bytes in a reason or a line; Encode cuts off the rest
)

// Message is one of this package's message structs, such as Start. It holds the struct itself, not a pointer.
type Message interface {
	encode() (topic string, data any)
}

// Start asks the server to run a server.lua in place of the player's current one.
type Start struct {
	Instance     uint32
	Name, Source string
	// Config holds bools, float64s, and colours as maps with r, g, b and a.
	Config map[string]any
}

// Stop asks the server to end the player's server.lua.
type Stop struct{}

// Input sets the player's AgentInput on a connection without wire.FeatureClock.
type Input struct {
	MoveX, MoveY, Pitch, Yaw float64 // finite
	Buttons, Pressed         uint32
}

// Fetch asks for the Chunk of an offered module that starts at Offset.
type Fetch struct {
	Hash   string
	Offset int
}

// Table carries a table between main.lua and server.lua, in either direction.
type Table struct {
	Instance uint32
	Data     any // a list or a map, without entities
}

// Offer tells a new client about the game and its modules.
type Offer struct {
	Game    string
	Plane   string // "xy" or "xz"
	Uploads string // "listed", "any" or "off"
	Modules []Offered
}

// Offered is one of a game's modules.
type Offered struct {
	Name   string
	Hash   string // 64 hex digits in lower case
	Size   int    // the bytes of the packed module
	Reflex bool
}

// Started says that a server.lua has loaded, and has replaced the previous server.lua.
type Started struct{ Instance uint32 }

// Refused says that a server.lua has not started. The previous server.lua keeps running.
type Refused struct {
	Instance uint32
	Reason   string
}

// Stopped says that a running server.lua has ended.
type Stopped struct {
	Instance uint32
	Reason   string
}

// Console is a line for the player's console.
type Console struct{ Line string }

// StallNotice ends the Console line that names a top level which has run for long. A client that reads it stops
// waiting for the answer to its Start.
const StallNotice = "the top level has not ended, so the module cannot start; is this an endless loop?"

// Chunk is a part of a packed module.
type Chunk struct {
	Hash   string
	Offset int
	Bytes  []byte
}
