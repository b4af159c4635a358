// Package tickwire joins the parts of a server-authoritative multiplayer runtime.
//
// A [Game] is a recipe: settings, Lua scripts, assets and Go set-ups. [Load] reads
// one from a folder, and [New] starts one that is all Go. [Game.NewRoom] makes a
// running world from it, as often as needed.
//
// Rules are written against the packages ecs, components and systems. The package
// cmd/cli gives a Go program's game the whole command line.
package tickwire
