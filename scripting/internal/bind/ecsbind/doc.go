// Package ecsbind is the Lua face of a world: entities, component values, list
// fields, stores, queries, and conversion to and from plain data.
//
// It knows nothing of rooms. [Hooks] fit it to a game, which sees and edits
// everything, or to a player, who only reads and may not see all.
//
// No Lua value points into a table. Each holds an entity's id and finds its row
// on every use, so it can never come to mean another entity.
package ecsbind
