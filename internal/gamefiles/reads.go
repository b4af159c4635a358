package gamefiles

import "strings"

// Reads reports whether a slash path inside a game's folder matters to Open: as
// a file that it may read, or a folder on the way to one.
func Reads(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	if parts[0] == "mods" {
		if len(parts) <= 2 {
			return true
		}
		parts = parts[2:]
	}
	part := parts[0]
	// Open refuses game.lua.txt and its like, so their going matters too.
	return part == "scripts" || part == "assets" || part == "modules" || part == "images" ||
		strings.HasPrefix(part, entryPoint) || strings.HasPrefix(part, "game.json")
}
