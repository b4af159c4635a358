// Package testgame loads games and modules from a test's own files, and runs a real server for real clients. By
// default the clients connect through an in-memory transport, which also works inside synctest.Test.
package testgame
