// Package defaults holds the defaults of a server, which its flags show too.
package defaults

import "time"

// Listen is where a server listens unless it is told otherwise.
const Listen = "127.0.0.1:4433"

// The defaults of a server's limits. They leave room for a load test from one computer.
const (
	MaxConnections           = 10_000
	MaxConnectionsPerAddress = 2_000
	MaxConnectsPerSecond     = 1_000
	HandshakeTimeout         = 10 * time.Second
	ModuleMemoryMiB          = 2_048 // a module for each of a room's default 1,000 players
	MaxRooms                 = 1_000
	MaxNewRoomsPerSecond     = 20
	EmptyRoomTimeout         = 30 * time.Second
	DataQuotaMiB             = 1_024
)
