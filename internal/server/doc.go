// Package server hosts a game for clients. It is the implementation of tickwire.Server.
//
// A [Server] opens the store for saves (store.go, cluster.go) and its port (listeners.go), and starts
// the rooms, which package rooms runs. Each connection passes the limits (connection_limits.go),
// says hello (handshake.go) and signs in (signin.go), and is then handed to its room. The TCP side
// of the port serves the HTTP routes (routes.go).
package server
