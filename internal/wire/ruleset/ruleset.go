// Package ruleset describes a game's predicted rules, as a server's simulation hands them to the protocol and the
// protocol hands them to a client's simulation.
package ruleset

// MaxSourceBytes is the most that the scripts which clients get may measure together.
const MaxSourceBytes = 4 << 20

// Plan says which rules a client runs, and when.
type Plan struct {
	// Rules names the predicted rules as faults do, such as `system "fire"`. It lacks those that a rule which only
	// the server runs has replaced.
	Rules []string
	// Schedule names the predicted systems and the built-in movement, in the server's order.
	Schedule []string
	// The room's time was SinceSeconds at the tick SinceTick, and has run at the present tick rate since.
	SinceTick    uint64
	SinceSeconds float64
}

// Code is the Lua that clients run.
type Code struct {
	Entries []Script // each predicted.lua, in load order
	Modules []Script // what these require at their top level

	Instructions, MemoryMiB int // the game's limits; 0 means the default
}

// Script is a Lua file.
type Script struct {
	Module string // the name under which it is required; empty for an entry point
	File   string
	Text   string
}

// Needs is what predicted rules need on a client, besides the catalog.
type Needs struct {
	Code
	// Assets and Components may hold any words. Clients get the assets, and the components' defaults, that have
	// one of them as their name.
	Assets, Components []string
}
