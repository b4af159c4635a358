// Package gold tests that a crash never makes or loses an item. Bots carry gold between rooms, their profiles and a
// stub service, while a test kills the servers. An audit then adds it all up.
package gold
