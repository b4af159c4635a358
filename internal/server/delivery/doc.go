// Package delivery takes the entries of a room's outbox to the database, to services and to new rooms.
//
// A [Deliverer] gets a batch only after the save that holds the batch is stored. So whatever it delivers, a crash
// cannot undo in the room. An entry stays in the outbox, and so in later saves, until the room collects its result.
// After a crash it is delivered again, which its key makes harmless.
package delivery
