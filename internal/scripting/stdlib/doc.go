// Package stdlib is Lua 5.4's basic functions and its string, table, math and utf8
// libraries. Every call is charged by its work as it goes, counts memory before
// taking it, and gives the same result on every run. The functions that catch or
// raise errors, load modules or switch coroutines belong to package vm.
//
// # What differs from C Lua 5.4
//
//   - There is no integer subtype. math.type calls every whole number within 64
//     bits an integer, math.maxinteger and math.mininteger are ±2^53, larger
//     integers from string.unpack and tonumber are rounded, and math.fmod(x, 0) is
//     NaN and no error.
//   - Logarithms, exponentials and trigonometry are Go's. Their last bits may
//     differ from C's, and from one kind of processor to another. A NaN is printed
//     and packed without a sign.
//   - math.random has another generator. math.randomseed() draws its seed from it.
//   - tostring and %p give a serial number in place of an address. %p gives
//     "(null)" for strings and userdata.
//   - table.sort is stable, never reports an invalid order function, and changes
//     nothing if that function fails.
//   - The length of a table with holes may be another of its borders.
//   - __gc and __mode do nothing, and a chain of __index or __newindex ends at 100.
//   - A pattern is too complex at 200 open repetitions; captures do not count.
//   - Letters and the order of strings are those of the C locale, and string.pack
//     lays data out as a little-endian 64-bit machine does.
//   - A message names a function by its own name, not by the variable that held it.
//   - There is no string.dump. The global unpack and the math functions of Lua 5.2
//     (atan2, cosh, sinh, tanh, pow, frexp, ldexp, log10) are there.
package stdlib
