// Package roomtest stands in for a server in the tests of a game. It has no network, clock or database: the test ticks
// the rooms by hand, and whatever leaves a room is delivered at the end of that tick. Players follow their moves at
// once, with their profiles.
//
// Get a Server from tickwire.Game.NewTestServer. Tests in Lua run on one too.
package roomtest
