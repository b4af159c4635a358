// Package systems runs a game: a [Room] is one world, its players and its rules,
// advanced one tick at a time. Room.Tick lists the steps.
//
// Rules come in three kinds. A [System] runs on every tick, in one schedule. A
// [Command] is a named request with checked parameters, from a player or from the
// game. A handler reacts to a change, to an announced event, or to a player.
//
// Nothing here knows of the network or of Lua. The replicator observes a room
// from outside, and scripts declare [Rules] like any Go code.
//
// A room belongs to the goroutine that ticks it. Only while its world is frozen,
// as for systems with [System.Reads] or [System.Writes], may other threads read it.
package systems
