// Package testgame loads games and modules from a test's own files, and runs a real server
// for real clients. By default they meet in memory, which also works inside synctest.Test.
package testgame
