// Package dump prints a world as the JSON of the command line's --dump.
package dump
