// Package stdlib is Lua 5.4's basic functions and its string, table, math and utf8
// libraries. Every call is charged by its work as it goes, counts memory before
// taking it, and gives the same result on every run. The functions that catch or
// raise errors, load modules or switch coroutines belong to package vm.
//
// docs/lua-differences.md lists what differs from C Lua.
package stdlib
