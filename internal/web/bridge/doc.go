// Package bridge encodes the predicted objects and the modules' output into buffers, called tapes, which a page's
// JavaScript reads in one call each. It is the part of the wasm program that needs no browser.
package bridge
