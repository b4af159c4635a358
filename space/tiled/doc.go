// Package tiled describes the maps and tilesets that a game has made with the editor Tiled.
//
// The descriptions are in Tickwire's terms: y is up, a tile is one unit, and groups, templates and compression
// have been resolved. The package reads no file, so that a client which links it carries no parser.
// A game's rooms share the descriptions, so nothing may change them.
package tiled
