// Package modscript runs one script of a player's module, main.lua or server.lua,
// and binds the Lua API that the two have in common.
//
// A [Script] runs in steps, one for each tick or frame, and each step has a budget
// (budget.go). Its work is divided into rounds (round.go). A step starts a round, or
// continues a round that ran out of budget, and never starts two. A round runs, in order:
//
//  1. queued calls, such as the results of commands and the game's events (callbacks.go);
//  2. the receivers of tables from the module's other script (network.go);
//  3. the handlers of changes to the replica (watcher.go);
//  4. timers, and then OnTick or OnFrame (scheduler.go).
//
// Each part of the API is a type that owns its state and describes its Lua classes.
//
// A script sees the world through the hooks of its [Config] (view.go). Nothing that the hooks hide affects a
// result, the order of results, or what the script is charged. Any charge against the budget may suspend the
// script until a later step, when the world has changed, so no binding keeps an ecs.Record across a charge.
package modscript
