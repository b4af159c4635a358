// Package syntax reads Lua 5.4, and reports mistakes in the words of C Lua.
//
// Its output is a tree for gopher-lua's compiler, which is what "the compiler" means in this package. That compiler
// knows only Lua 5.1, and miscompiles parts of it. So the tree holds only constructs that compile correctly, and a
// [Note] for each place where package vm has to patch the bytecode afterwards. A source that would take the
// compiler more than linear time is refused.
package syntax
