// Package probe reads one room for the inspector, and keeps what the room itself forgets:
// recent ticks' timings, faults, and the operator's commands. It runs on the room's
// goroutine. What it returns is a copy, in the form that the inspector sends as JSON.
package probe
