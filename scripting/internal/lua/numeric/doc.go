// Package numeric defines Lua's numbers once for the parser, the interpreter, the
// libraries and the compiler, which must all agree bit for bit. It reads numerals,
// calculates the arithmetic operators on doubles, and marks the functions that only calculate.
package numeric
