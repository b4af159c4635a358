// Package bridge writes down what a client holds and hears, for the JavaScript of a page
// to read in one piece. It is the part of the wasm program that needs no browser.
package bridge
