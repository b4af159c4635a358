// Package predict runs a game's predicted rules on a client, ahead of the server.
//
// A [Predictor] has a world of its own, with the server's ids. After a batch it brings that world back to the
// replica's state (follower.go), and runs the ticks that the server has not confirmed again (predictor.go). What
// the rules wrote to other players' objects is lost at that point, and is never shown.
//
// The player's objects are kept for each predicted tick, to be compared with the server's (history.go). A ledger
// pairs the spawns and notifications of one run with those of the next run and of the server, so that each is
// shown once (ledger.go). The outcome is a list of objects with stable ids (objects.go).
//
// Package client drives the predictor. Programs see its outcome through Client.Shown.
package predict
