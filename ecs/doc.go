// Package ecs holds a game's objects: an archetype entity component system.
//
// A [World] keeps entities that have the same components, and are in the same
// [Store], together in a [Table] with one ordinary slice for each component. A
// component is a Go struct or a [Schema] made at run time. Both are known by
// name and described by the same list of fields.
//
// Typed code uses [Map] and [Query1] to [Query4]. Code that learns of its
// components at run time uses [Record], [Patch] and [Query].
//
// # Loops
//
// A loop over [Query2.Tables] is as fast as one over plain slices, whether it
// reads [Table2.Columns] or [Table2.All]. [Query2.All] is shorter to write, and
// costs a call for each entity.
//
// # Edits during loops
//
// While a loop over a query runs, spawns, despawns, adds and removes are
// queued. They apply in order when the outermost loop ends, however it ends.
// Everywhere else they apply at once. A pointer, slice or Record that leads into
// a table is valid until the next such edit applies.
//
// # Several cores
//
// The Parallel method of a query, such as [Query1.Parallel], splits a loop over the cores.
// Meanwhile the world is frozen: values can be read and written, and any other edit
// fails with [ErrFrozen].
//
// # Finding changes
//
// Code that writes a component does not mark it as changed. A [Watcher] compares
// columns with its own copies, and reports the net change since its last look. It skips a
// column to which no pointer has ever been handed out, unless a write to it has been noted;
// see [World.Peek].
//
// # Taking edits back
//
// A world's [Journal] records the edits of a Lua command, so that a failed command
// leaves nothing behind.
//
// A World is safe for concurrent use only while it is frozen.
package ecs
