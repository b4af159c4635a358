// Package systems runs a game, one tick at a time.
//
// A [Simulation] is a world with its rules, clock, random numbers, commands and events.
// A [Room] is a simulation with players: it adds who is in the game, what each player sees
// and hears, and the means to save and replay all of that. [Room.Tick] runs the steps of a tick.
//
// Rules come in three kinds. A [System] runs on every tick, in one schedule. A [Command] is
// a named request with checked parameters, from a player or from the game. A handler reacts
// to a change of a component, to an emitted event, or to a player who joins or leaves.
//
// This package knows neither the network nor Lua. The replicator is an [Observer] of a room,
// and scripts declare [Rules] as Go code does.
//
// Code that hosts a room, as opposed to its rules, uses [Restore], [Intervene], [Replayer],
// [InputLog], [Outbox], [Scripts], [Inbox] and [FaultLog].
//
// A room belongs to the goroutine that ticks it. Other threads may read its world only while
// that is frozen, as it is for systems with [System.Reads] or [System.Writes].
package systems
