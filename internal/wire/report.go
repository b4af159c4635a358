package wire

import "github.com/tickwire/tickwire/internal/encoding/payload"

// Report is what a frame holds besides the world's state. Its slices are valid until the updater's
// next Apply.
type Report struct {
	Tick          uint64 // the frame's tick
	Current       bool   // The replica shows that tick.
	Keyframe      bool   // The frame is a keyframe.
	Verified      bool   // The frame had a checksum, and the replica's agreed.
	WantsAck      bool   // The server waits for an Ack of this frame.
	Commands      uint64 // the last command that has run, or 0 if unchanged
	Refusals      []Refusal
	Notifications []payload.Notification
	Dropped       uint64 // how many notifications the server did not send
}
