// Package syntax reads Lua 5.4, and reports mistakes in the words of C Lua.
//
// Its output is a tree for gopher-lua's compiler, which knows only Lua 5.1 and
// gets some of that wrong. So the tree holds only shapes that compile correctly,
// and a [Note] for each place where the bytecode has to be finished afterwards.
// A source that would take that compiler more than linear time is refused.
package syntax
