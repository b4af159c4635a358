// Package vm is the only way that scripts reach gopher-lua. It owns compiling,
// the sandbox's libraries, the instruction budget and script errors, and mends
// the library's faults in multiple assignment and in catching errors.
//
// A script runs either to its end on one budget ([State.Run]) or in slices
// ([Task]). In both, the meter (budget.go) is asked before every instruction. It
// adds what that will cost in time and memory (surcharge.go, table.go), and has the
// live values surveyed when the memory on account reaches the cap (memory.go).
//
// Bindings are ordinary [lua.LGFunction] values. They call Lua with L.Call, on
// the L that they were given, and never with PCall or Resume: [State.Run] is
// the one place where Go catches an error.
package vm
