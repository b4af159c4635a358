// Package ecsbind binds an ECS world to Lua: entities, component values, list fields, stores,
// queries, and the conversion of data between Lua and Go.
//
// The package knows nothing of rooms. [Hooks] adapt a binding to a game's scripts, which see and
// edit everything, or to a player's module, which only reads and may not see everything.
//
// No Lua value points into an ECS table. Each value holds an entity's id and finds the entity's
// row on every use, so it can never come to mean another entity.
package ecsbind
