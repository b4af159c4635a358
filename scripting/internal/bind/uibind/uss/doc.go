// Package uss reads style sheets, and turns the text of every value into a
// number, a colour, a path inside the module or a keyword of its own.
//
// It passes over what other tools write and it does not know: properties,
// pseudo-classes, at-rules and variables. A wrong value for a property that it
// knows is an error, and [Slips] tells of names that look misspelt.
package uss
