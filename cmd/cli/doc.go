// Package cli is Tickwire's command line as a library. A Go program passes its game to [Main], and gets all of
// Tickwire's commands for that game.
//
// Results go to standard output, and everything else to standard error. The exit
// status is 0 for done, 1 for failed and 2 for wrong usage.
package cli
