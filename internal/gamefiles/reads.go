package gamefiles

import (
	"path"
	"strings"
)

// Reads reports whether a slash path inside a game's folder matters to Open, either as a file that Open may
// read or as a folder on the way to such a file.
func Reads(name string) bool {
	layer, inLayer := splitLayer(strings.ToLower(name))
	if layer != "." && inLayer == "" {
		return true
	}
	part, _, _ := strings.Cut(inLayer, "/")
	// Open refuses names such as game.lua.txt, so it also matters when such a file is removed.
	return part == "scripts" || part == "rooms" || part == "assets" || part == "modules" || part == "images" ||
		part == "maps" && !strings.HasPrefix(path.Ext(name), ".tiled-") || // Tiled keeps rewriting its session's file.
		strings.HasPrefix(part, entryPoint) || strings.HasPrefix(part, predictedEntryPoint) || strings.HasPrefix(part, "game.json")
}

// splitLayer cuts a path into the folder of its mod, or "." for the game's own files, and the rest.
func splitLayer(name string) (layer, rest string) {
	top, below, _ := strings.Cut(name, "/")
	if !strings.EqualFold(top, "mods") {
		return ".", name
	}
	mod, rest, _ := strings.Cut(below, "/")
	return path.Join(top, mod), rest
}
