// Package api describes what scripts can call. A single description of a [Class] and its members is the source
// of the bindings, the checks on arguments, the hints for misspelt names, and the definitions for editors.
package api
