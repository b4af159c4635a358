// Package vm is the only way that scripts reach gopher-lua. It finishes the bytecode
// of what package syntax has parsed (compile.go, rewrite.go), and owns the limits on
// instructions and memory, script errors, coroutines and require. The other
// libraries are in package stdlib.
//
// A script runs either to its end on one budget ([State.Run]) or in slices
// ([Task]). In both, the meter (budget.go) is asked before every instruction. The
// meter adds what the instruction will cost in time and memory (surcharge.go, table.go).
// When the counted memory reaches the cap, a survey measures the values that are still
// reachable (memory.go, survey.go). The meter also runs the instructions that gopher-lua
// lacks or gets wrong (operation.go), such as those on 64-bit integers (integer.go).
//
// Bindings are ordinary [lua.LGFunction] values. They call Lua with L.Call, on
// the L that they were given, and never with PCall or Resume: only protect.go
// catches an error, because gopher-lua's own way closes the wrong upvalues.
package vm
