// Package vm is the only way that scripts reach gopher-lua. It finishes the bytecode
// of what package syntax has parsed (compile.go, rewrite.go), and owns the limits on
// instructions and memory, script errors, coroutines and require. The other
// libraries are in package stdlib.
//
// A script runs either to its end on one budget ([State.Run]) or in slices ([Task]). In both cases the meter
// (budget.go), which counts instructions against the budget, is called before every instruction that the VM runs.
// The meter also charges for the extra time and memory that the instruction will take (surcharge.go, table.go). When
// the counted memory reaches the cap, a survey measures the values that are still reachable, like the mark phase of
// a garbage collector (memory.go, survey.go).
//
// The meter itself runs the instructions that gopher-lua lacks or gets wrong (operation.go), such as those on 64-bit
// integers (integer.go). For speed it also runs whole stretches of common instructions (stretch.go), on the VM's own
// registers, frames and tables, from a decoded copy of the code (listing.go).
//
// Bindings, the Go functions that scripts call, are ordinary [lua.LGFunction] values. They call Lua with L.Call, on
// the L that they were given, and never with PCall or Resume. Only protect.go catches errors, because gopher-lua's
// own error handling closes the wrong upvalues. They store keys in a script's table only with [RawSet].
package vm
