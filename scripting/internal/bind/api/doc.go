// Package api describes what scripts can call. One table of a [Class] and its
// members gives the bindings, the checks on arguments, the hints for misspelt
// names, and the definitions for editors.
package api
