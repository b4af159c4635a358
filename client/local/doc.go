// Package local is for Tickwire's own packages. It is the part of a client that needs no connection: the replica, the
// prediction, what is shown, and the modules.
//
// Whoever owns the connection hands a [Game] the server's frames, and sends for it through a [Session]. Package client
// does that in Go programs. In a page JavaScript does, and the wasm program holds only a Game.
package local
