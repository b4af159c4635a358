// Package uibind gives main.lua the global UI and its elements.
package uibind
