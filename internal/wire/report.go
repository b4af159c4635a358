package wire

import "github.com/tickwire/tickwire/internal/encoding/payload"

// Report is what a frame holds besides the world's state. Its slices are valid until the next call of
// replica.Updater.Apply.
type Report struct {
	Header
	Tick          uint64 // the frame's tick
	Current       bool   // The replica shows that tick.
	Keyframe      bool   // The frame is a keyframe.
	Verified      bool   // The frame had a checksum, and the replica's checksum matched it.
	Notifications []payload.Notification
}
