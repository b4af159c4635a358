// Package bridge encodes a client's state and events into a buffer, called a tape, which a
// page's JavaScript reads in one call. It is the part of the wasm program that needs no
// browser.
package bridge
