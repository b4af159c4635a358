// Package compiler compiles a system's each function to loops over blocks of columns.
//
// The function's bytecode is run once with symbols in place of values
// (translate.go). Both arms of a branch are followed, each under a mask of the rows
// that take it, and what comes out is a straight list of steps (program.go) that each
// work on a whole block (steps.go). Whatever the function reads from outside, such
// as Time.Delta or an upvalue, is looked up again before every run (inputs.go).
//
// Results are the interpreter's, bit for bit, because a block is written back only
// if nothing in it would have raised an error or stored a NaN, whose bits depend on
// the order of operands. Any other block is left to the interpreter.
//
// A large query is split over the cores, with a machine for each thread (split.go).
package compiler
