// Package tickwire is the entry point to a server-authoritative multiplayer runtime.
//
// A [Game] is a recipe: settings, Lua scripts, assets and Go set-ups. [Load] reads a game from a folder, and [New]
// creates a game that is written only in Go. [Game.NewRoom] makes a room, which is a running world, from a game.
// One game can have any number of rooms.
//
// Rules are written against the packages ecs, components and systems. The package
// cmd/cli gives a Go program's game the whole command line.
package tickwire
