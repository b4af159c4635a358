package wire

// Report is what a frame holds besides state. Its slices are valid until the replica's next Apply.
type Report struct {
	Tick          uint64 // the frame's
	Current       bool   // the world now shows that tick
	Keyframe      bool   // the frame starts over
	Verified      bool   // it had a checksum, and that agreed
	WantsAck      bool   // the server waits to hear that the frame has been dealt with
	Commands      uint64 // the last command that has run, or 0 for no news
	Refusals      []Refusal
	Notifications []Notification
	Dropped       uint64 // notifications that the server did not send
}
