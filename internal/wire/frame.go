package wire

// Version is the version of the protocol.
const Version = 1

// Type is the first byte of a frame.
type Type byte

// A client sends these frames.
const (
	TypeHello Type = 1 + iota
	TypeCommand
	TypeAck
	TypeResync
	TypeGoodbye
	TypeHeard
	TypeMessage // A server sends messages too.
)

// A server sends these frames.
const (
	TypeWelcome Type = 16 + iota
	TypeKeyframe
	TypeBatch
	TypeClose
	TypeKeepAlive // A paused room sends this in place of batches, to show that it is still there.
	TypeNodes
)

// KeepAlive is the frame that a client gets while it gets no batches.
type KeepAlive struct{ IsPaused bool }

// Append appends the frame.
func (k KeepAlive) Append(dst []byte) []byte {
	if dst = append(dst, byte(TypeKeepAlive)); k.IsPaused {
		return append(dst, 1)
	}
	return dst
}

// TypeOf returns the type of a frame, or 0 for an empty frame.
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
	MaxSetting          = 1<<30 - 1 // the largest tick rate or limit that a Welcome can carry
)
