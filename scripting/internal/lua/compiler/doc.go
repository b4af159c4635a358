// Package compiler compiles a system's "each" function, the Lua function that runs once per entity. The entry point
// is [Kernel], which compiles the function again when something that it depends on changes.
//
// # Translating
//
// The function's bytecode is executed symbolically (translate.go, instructions.go), with all calls of Lua functions
// inlined. What is known of each variable is a [Value]. Components, vectors and small tables exist only as such
// knowledge, so compiled code allocates nothing. The result is a program of steps on registers (program.go), in which
// each step sets a register of its own, and values are moved only where paths meet (join.go, loops.go). A register is
// a float64, and holds anything but a number as a NaN with a tag (box.go). What the function reads from outside by a
// fixed name, such as Time.Delta or an upvalue, is an input, and is read again whenever Lua may have run (inputs.go).
// The compiler knows Lua and the ECS. The rest of the API describes itself in a [Host].
//
// # Exits
//
// Compiled code raises no error, and has no effect other than writing fields. Whatever else a row (an entity) needs
// is an exit: a branch that spawns, a value of an unexpected type, a metamethod, a long loop, or storing a NaN, whose
// bits depend on the order of operands. A row that takes an exit is left as it was, and the interpreter runs the
// function for it from the start. That is why results and errors match the interpreter's bit for bit.
//
// # Running
//
// A program runs in one of two machines. The row machine (rows.go) takes one row at a time, and undoes the row's
// writes at an exit. The block machine (blocks.go) runs each step for up to 256 consecutive rows of a table, with a
// bit mask in place of jumps. It needs a program whose rows cannot see each other's writes, and which has no loop.
//
// An interpreted row may change anything that later rows read. So rows are visited in the interpreter's order, and a
// block keeps only the results of the rows before its first exit (visit.go). Only a program whose exits are known to
// affect no other row is split over the cores (split.go).
//
// The row machine has fuel in place of the script's budget. Each round of a loop uses some, and a row that runs out
// exits, long before the interpreter would stop it.
package compiler
