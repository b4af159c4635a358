// Package transport is what a server and a client need from a network: a
// [Conn] that carries frames in order, a [Listener], a [Dialer] and the join
// [URL]. It knows nothing of what the frames mean. Most connections also carry
// datagrams ([DatagramConn]).
//
// The package builds for browsers. It holds the framing that all transports
// share ([NewConn]) and a transport that stays in memory ([Pipe],
// [MemoryListener]). The transports for real networks are in the
// packages quic and websocket below.
//
// A [Link] describes a bad network, and a [Line] simulates one for any of the
// transports.
package transport
