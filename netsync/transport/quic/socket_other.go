//go:build !linux || !(amd64 || arm64)

package quic

import "net"

// forManyConnections returns the socket as it is. See socket_linux.go.
func forManyConnections(socket net.PacketConn) (net.PacketConn, error) { return socket, nil }

// connectionsFor returns 1, since the size of the socket's buffer is not known.
func connectionsFor(net.PacketConn) int { return 1 }
