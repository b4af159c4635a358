// Package transport is what a server and a client need from a network: a
// [Conn] that carries frames in order, a [Listener], a [Dialer] and the join
// [URL]. It knows nothing of what the frames mean.
//
// The package builds for browsers. It holds the framing that all transports
// share ([NewConn]) and a transport that stays in memory ([Pipe],
// [MemoryListener]). The transports for real networks are in the
// packages quic and websocket below.
package transport
