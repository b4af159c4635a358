// Package modmsg defines the messages between a client that runs modules and its server. [Encode]
// turns a message into a topic and data. [ParseUp] and [ParseDown] turn those back into a message,
// and treat them as untrusted.
//
// A client increments Instance with each [Start], so that no message of an old version of a module
// reaches a new version.
package modmsg
