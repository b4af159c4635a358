// Package saves keeps rooms' saves: the seam between a server and its storage, the
// sealed form of a save, and the stores in a folder and in memory.
package saves
