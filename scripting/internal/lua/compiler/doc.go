// Package compiler compiles a system's "each" function, the Lua function that runs once per entity, to loops over
// the columns of the ECS. The loops work on a block at a time: up to 256 consecutive rows (entities) of one table.
//
// The entry point is [Kernel]. A kernel is the compiled form of one such function, and is compiled again when
// something that it depends on changes.
//
// The function's bytecode is executed symbolically, once (translate.go). Both arms of a branch are followed, each
// under a bit mask of the rows that take that arm. The result is a list of steps without branches (program.go),
// each of which works on a whole block (steps.go). Whatever the function reads from outside, such as Time.Delta or
// an upvalue, is looked up again before every run (inputs.go).
//
// The results match the interpreter's bit for bit, because a block is written back only if none of its rows would
// have raised an error or stored a NaN, whose bits depend on the order of operands. Any other block is said to
// fail, and is left to the interpreter.
//
// A large query is split over the cores, and each thread has its own working memory (split.go, machine.go).
package compiler
