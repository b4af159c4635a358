package gamefiles

import "strings"

// Reads reports whether a slash path inside a game's folder matters to Open, either as a file that Open may
// read or as a folder on the way to such a file.
func Reads(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	if parts[0] == "mods" {
		if len(parts) <= 2 {
			return true
		}
		parts = parts[2:]
	}
	part := parts[0]
	// Open refuses names such as game.lua.txt, so it also matters when such a file is removed.
	return part == "scripts" || part == "assets" || part == "modules" || part == "images" ||
		strings.HasPrefix(part, entryPoint) || strings.HasPrefix(part, "game.json")
}
