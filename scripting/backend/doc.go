// Package backend runs the server.lua of players' modules: one for each player, in a
// sandbox of its own, seeing only what that player sees.
//
// A [Supervisor] serves one room. Messages from clients arrive at the start of a tick
// (supervisor.go). An upload is checked and compiled on another goroutine (upload.go,
// pool.go), and becomes an instance (instance.go). Before the game's systems run, the
// instances take turns within a time limit (turns.go). They query the world (visible.go),
// send commands (commands.go), and override the client's input (input.go). Messages for a
// client wait in its outbox (outbox.go). Clients also download the game's own modules from
// the supervisor (offer.go).
package backend
