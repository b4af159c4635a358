// Package netsync makes a room multiplayer. A [Replicator] is an ordinary
// [systems.Observer]: at the start of a tick it brings joins and commands into the room, and
// at the end it sends each client a batch with what has changed in that client's view.
//
// # From a write to a delta
//
// Suppose that a system moves an object by writing to its Position.
//
//  1. The write marks nothing. At the end of the tick, the encoder compares each table with
//     its copy from the last tick, and rounds the values that differ (internal/encoder/track.go).
//  2. The encoder packs how far each value is from the value that clients will predict
//     (internal/encoder/section.go, with the bit codes of internal/delta). That is the delta.
//     Objects that everyone sees are packed once for all clients.
//  3. The [Sender] joins a client's sections, command results and notifications into one
//     batch, and queues the batch on the client's [Link] (sender.go).
//  4. Another goroutine writes the batch to the connection, so that a tick never waits for
//     the network (serve.go).
//  5. On the client, package replica decodes the batch and applies it to a copy of the world.
//
// A client that joins, reconnects or falls too far behind (flow.go) gets a keyframe, which
// holds its whole view, and batches from there on.
//
// # From a client to the room
//
// [ReadRequest] reads a client's hello, and the [Lobby] keeps the request until the next tick.
// That tick admits the client (admission.go) and gives it a session, which outlives its
// connections (session.go). In each later tick, intake.go submits the client's commands to
// the room, and puts its modules' messages into the [Mail]. Sessions are saved with the room
// (state.go), and history.go works out what a crash has undone.
//
// # From room to room
//
// When the game moves a player, transfers.go keeps the client waiting until the move is delivered, and then gives it a
// sealed ticket. The client joins the next room with that, where arrivals.go lets each ticket count once.
package netsync
