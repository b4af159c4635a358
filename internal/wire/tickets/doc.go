// Package tickets seals what a client carries from one room to the next. A [Ticket] says who the player is and where
// it comes from. Only the servers that share a key can read or make one, so rooms on different nodes need no other way
// to talk about a move. A [Register] keeps a ticket from counting in two rooms.
package tickets
