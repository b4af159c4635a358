// Package uss parses Unity style sheets (USS). It turns every value into a number, a colour, a
// path inside the module, or a known keyword.
//
// It ignores the properties, pseudo-classes, at-rules and variables that it does not know, since
// other tools write them. A wrong value for a known property is an error, unless only some
// of the property's values are supported. [Typos] reports those values, and names that look misspelt.
package uss
