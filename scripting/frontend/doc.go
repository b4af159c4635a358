// Package frontend runs the client halves of a player's modules.
//
// A [Runner] owns their life: it starts each main.lua, uploads the server.lua of
// the chosen Reflex module, downloads the game's own modules, and replaces both
// halves together. It reaches the player through a [Host]. [Headless] is the host
// of programs and tests. Give a client a host, and it makes the runner.
//
// A game's modules are strangers' code. Whatever a script can grow has a bound,
// and it reaches no file but its module's own.
package frontend
