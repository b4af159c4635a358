// Package rooms runs a server's rooms: it starts them when players ask, gives each a
// goroutine and a clock, saves and records them, and stops them.
//
// A [Set] holds a roomRunner for each running room. The runner starts its room (start.go), ticks it
// (tick.go), saves it (save.go) and stops it (stop.go). The next room with the same name gets a new
// runner. Only the runner's goroutine touches the room. Other goroutines reach the room through a
// client's netsync.Link, or through a task that the runner runs between two ticks.
package rooms
