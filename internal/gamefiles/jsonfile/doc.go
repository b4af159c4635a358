// Package jsonfile reads JSON that people write by hand. It allows comments and
// trailing commas, and returns a tree in which every value knows its file, line
// and key, so that a loader's errors can point at the mistake.
package jsonfile
