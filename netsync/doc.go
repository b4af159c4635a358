// Package netsync makes a room multiplayer, from the outside. A [Replicator]
// observes the room: at the start of a tick it brings in joins and commands, and at
// the end it gives each client a batch with what has changed in its view.
//
// A session (session.go) is one player's standing with the server, and outlives
// connections. A [Link] is one connection's queues; the tick never waits on it.
// [Link.Serve] joins a link to a transport.Conn.
//
// To follow a value to a client: package encoder finds and packs the change,
// send.go puts it in a batch, serve.go writes it, and package replica applies it.
package netsync
