// Package gamefiles reads a game's folder: its settings, scripts, kinds of room, assets, images, maps and modules,
// and those of its mods. It reads everything once, so that rooms can share the result
// and a running game does not depend on the disk.
package gamefiles
