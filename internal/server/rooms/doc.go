// Package rooms runs a server's rooms: it makes them when players ask, gives each a
// goroutine and a clock, saves and records them, and stops them.
//
// A Set holds a host for each name. A host lives once (life.go) through start.go,
// clock.go and end.go; the next room of that name gets a new host. A room belongs to its
// host's goroutine, and everything else reaches it through links and errands.
package rooms
