// Package buildinfo says what the running program was built from.
package buildinfo
