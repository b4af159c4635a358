package netsync

import "sync/atomic"

// Stats counts what replicators do. Any goroutine may read it.
type Stats struct {
	Clients atomic.Int64 // connected now

	BytesSent, BytesReceived atomic.Uint64
	Keyframes                atomic.Uint64
	Skips                    atomic.Uint64 // times that a slow client was left to skip ahead
	Resyncs                  atomic.Uint64 // keyframes that clients asked for, after a mismatch
	Reconnects               atomic.Uint64
	Commands                 atomic.Uint64
	RefusedCommands          atomic.Uint64
	DroppedNotifications     atomic.Uint64
	DroppedClients           atomic.Uint64 // for being stuck, or for breaking the protocol
	RefusedJoins             atomic.Uint64
}
