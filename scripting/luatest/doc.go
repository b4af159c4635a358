// Package luatest runs the tests that a game has written in Lua.
//
// Each test has a Lua state of its own, apart from the states of the rooms' scripts, and plays on a
// roomtest.Server. The state is bound to the world of every room that the test reaches.
package luatest
