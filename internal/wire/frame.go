package wire

// Version is the version of the protocol.
const Version = 1

// Type is the first byte of a frame.
type Type byte

// The frames of a client.
const (
	TypeHello Type = 1 + iota
	TypeCommand
	TypeAck
	TypeResync
	TypeGoodbye
	TypeHeard
	TypeMessage // a server sends it too
)

// The frames of a server.
const (
	TypeWelcome Type = 16 + iota
	TypeKeyframe
	TypeBatch
	TypeClose
	TypeKeepAlive // a paused room has no batches to show that it is still there
	TypeNodes
)

// TypeOf returns the type of a frame, or 0 for an empty one.
func TypeOf(frame []byte) Type {
	if len(frame) == 0 {
		return 0
	}
	return Type(frame[0])
}

// Limits on frames.
const (
	MaxHelloBytes       = 32 << 10
	MaxServerFrameBytes = 1 << 30
	MaxSetting          = 1<<30 - 1 // the tick rate, or one of a Welcome's limits
)
