// Package module reads the folder of a player's module: its manifest, scripts,
// settings, input actions, translations and media. It reads everything once and runs
// nothing. A module can also be packed, so that a server can hand it to its clients.
package module
