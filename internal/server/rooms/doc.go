// Package rooms runs a server's rooms: it starts them when players ask, gives each a
// goroutine and a clock, saves and records them, and stops them.
//
// A [Set] holds a roomRunner for each running room. The runner starts its room (start.go), ticks it
// (tick.go), saves it (save.go) and stops it (stop.go). The next room with the same name gets a new
// runner. Only the runner's goroutine touches the room. Other goroutines reach the room through a
// client's netsync.Link, or through a task that the runner runs between two ticks.
//
// What leaves a room goes with its saves (dispatcher.go), which also creates rooms (create.go). A client's account is
// checked on its way in (entrance.go), and held by one room at a time (holds.go). A room that has work left does not
// vanish (close.go) or sleep (wake.go).
package rooms
