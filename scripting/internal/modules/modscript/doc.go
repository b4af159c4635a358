// Package modscript runs one half of a player's module, main.lua or server.lua, and
// binds the API that both halves share (classes.go).
//
// A [Half] works in rounds. [Half.Step] starts one, or goes on with one that ran
// out of budget, and never starts two. A round is, in order: what was posted
// (outcomes of commands, events, other classes' callbacks), messages, changes to
// the replica, timers, and OnTick or OnFrame.
//
// A half sees the world through the hooks of its [Config]. No result, order or
// charge depends on anything that those hide. Any charge may suspend the script
// while the world moves on, so no binding holds a record across one.
package modscript
