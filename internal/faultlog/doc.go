// Package faultlog collects the faults that a room logs, for tools that show them
// to a game's author as errors instead of as log lines.
package faultlog
