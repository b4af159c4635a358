// Package frontend runs the main.lua of each of a player's modules, on the client.
//
// A [Runner] holds the modules (runner.go). It starts each main.lua (lifecycle.go), uploads
// the server.lua of the chosen Reflex module (upload.go), downloads the game's own modules
// (offer.go, download.go), and replaces a module's two scripts together. It reaches the
// player's machine through a [Host]; [Headless] is the host for bots and tests. Give a
// client a host, and the client makes the runner and drives it through a [Driver].
//
// A game's modules are untrusted code. Every resource that a script can use has a limit, and a script can read
// no file outside its own module.
package frontend
