// Package suggest finds the known name that a misspelt one was meant to be.
package suggest
