package netsync

import (
	"sync/atomic"
	"time"
)

// Stats counts what replicators do. Any goroutine may read it.
type Stats struct {
	Clients atomic.Int64 // the clients that are connected now

	BytesSent, BytesReceived atomic.Uint64
	Keyframes                atomic.Uint64
	Skips                    atomic.Uint64 // how often a slow client was paused, to skip ahead with a keyframe
	Resyncs                  atomic.Uint64 // keyframes that clients asked for, after a mismatch
	Reconnects               atomic.Uint64
	Commands                 atomic.Uint64
	Inputs, LateInputs       atomic.Uint64 // the commands and inputs that were stamped with a tick, and those that missed it
	RefusedCommands          atomic.Uint64
	Corrections              atomic.Uint64 // the ticks that clients say they have predicted wrongly
	DroppedNotifications     atomic.Uint64
	DroppedClients           atomic.Uint64 // clients that were stuck or broke the protocol
	RefusedJoins             atomic.Uint64

	// OnRoundTrip, if set before any replicator runs, gets a client's round trip at each of its acknowledgements.
	// The goroutines of all rooms call it.
	OnRoundTrip func(time.Duration)
}
