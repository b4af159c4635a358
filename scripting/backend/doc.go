// Package backend runs the server halves of players' modules: one server.lua for
// each player, in a sandbox of its own, seeing what that player sees.
//
// A [Host] serves one room. Messages from clients arrive in a tick's intake
// (host.go). An upload is checked and compiled off the tick (upload.go, pool.go),
// and becomes an instance (instance.go). In the tick's second step the instances
// take turns (turns.go), look (visible.go), and act through commands (commands.go) and
// input that lies over the client's (input.go). What a client must be told waits
// in its outbox (outbox.go). The host also hands out the game's own modules (offer.go).
package backend
