// Package client is a player: a connection to a room, a replica of what the
// player sees, and the commands that it sends. It takes its transport as an
// argument. Package local has the parts that need no connection.
//
// A [Client] belongs to one goroutine, the program's loop, which calls Next or
// Poll. The replica changes, and callbacks run, only inside those calls, so the
// program needs no locks. A callback may call Send and Close. Reading, writing and
// reconnecting go on in the background. A program that stops calling Next and Poll
// is skipped ahead when it resumes, and dropped if it stays away for long.
package client
