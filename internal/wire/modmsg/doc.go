// Package modmsg defines the messages between a client that runs modules and its
// server. [Encode] turns one into a topic and plain data. [ParseUp] and [ParseDown]
// turn those back, and trust nothing.
//
// A client counts Instance up with each [Start], so that no message of an old pair
// of halves reaches a new one.
package modmsg
